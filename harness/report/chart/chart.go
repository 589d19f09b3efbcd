// Package chart draws the report's charts as SVG.
//
// Horizontal positions are percentages and all else is in pixels, so a chart
// fills any width while its text keeps its size. Colours are CSS variables, which
// follow the reader's light or dark theme. A plotting library would give neither,
// and its fonts would be loaded at every start of the program.
package chart

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
	"unicode"
)

// Style is the style sheet that a page with inline charts must hold.
//
//go:embed chart.css
var Style string

// FileStart is how every chart's file begins.
const FileStart = `<svg xmlns="http://www.w3.org/2000/svg" class="chart bulkbench"`

// The widths in pixels for which labels are laid out: the least that a desktop and a phone give a chart.
const (
	wide   = 460
	narrow = 310
)

// Chart is anything that can be drawn.
type Chart interface {
	Draw() *Drawing
}

// Tone is the colour of a mark.
type Tone string

// The tones, by what they stand for. Those named for a colour tell curves apart.
const (
	Best   Tone = "best"
	Ours   Tone = "ours"
	Peer   Tone = "peer"
	Limit  Tone = "limit"
	Green  Tone = "good"
	Red    Tone = "bad"
	Violet Tone = "violet"
	Teal   Tone = "teal"
)

// Drawing is a chart laid out.
type Drawing struct {
	body   strings.Builder
	height float64
}

// Inline returns an svg element for a page that holds [Style].
func (d *Drawing) Inline(title string) string {
	return fmt.Sprintf("<svg class=\"chart\" width=\"100%%\" height=\"%.0f\" role=\"img\" aria-label=\"%s\">\n%s</svg>",
		d.height, escape(title), &d.body)
}

// File returns a whole SVG file. It has a background of its own, so it is legible on any page.
func (d *Drawing) File(title string) string {
	const width, margin = 720, 16
	return fmt.Sprintf(FileStart+` width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" role="img">
<title>%s</title>
<style>
%s</style>
<rect class="paper" width="100%%" height="100%%" rx="8"/>
<svg x="%d" y="%[5]d" width="%d" height="%.0f" overflow="visible">
%s</svg>
</svg>
`, width, d.height+2*margin, escape(title), Style, margin, width-2*margin, d.height, &d.body)
}

func (d *Drawing) text(x, y, dx float64, class, s string) {
	fmt.Fprintf(&d.body, "<text x=\"%.1f%%\" y=\"%.0f\" dx=\"%.0f\" class=\"%s\">%s</text>\n", x, y, dx, class, escape(s))
}

func (d *Drawing) line(x1, y1, x2, y2 float64, class string, tone Tone) {
	fmt.Fprintf(&d.body, "<line x1=\"%.1f%%\" y1=\"%.1f\" x2=\"%.1f%%\" y2=\"%.1f\" class=\"%s\"%s/>\n", x1, y1, x2, y2, class, tone.attribute())
}

func (d *Drawing) bar(y, width, height float64, class string, tone Tone) {
	fmt.Fprintf(&d.body, "<rect y=\"%.0f\" width=\"%.1f%%\" height=\"%.0f\" rx=\"2\" class=\"%s\"%s/>\n", y, width, height, class, tone.attribute())
}

func (d *Drawing) dot(x, y, radius float64, tone Tone, tooltip string) {
	fmt.Fprintf(&d.body, "<circle cx=\"%.1f%%\" cy=\"%.1f\" r=\"%.1f\" class=\"mark\"%s><title>%s</title></circle>\n",
		x, y, radius, tone.attribute(), escape(tooltip))
}

// atEachWidth draws labels once for desktops and once for phones; the style sheet shows one of the two.
func (d *Drawing) atEachWidth(draw func(width float64)) {
	d.body.WriteString("<g class=\"wide\">\n")
	draw(wide)
	d.body.WriteString("</g><g class=\"narrow\">\n")
	draw(narrow)
	d.body.WriteString("</g>\n")
}

func (t Tone) attribute() string {
	if t == "" {
		return ""
	}
	return ` style="--tone:var(--` + string(t) + `)"`
}

// escape makes s safe as XML text, which cannot hold control characters in any form.
func escape(s string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s))
}

// textWidth estimates a label's width in pixels, erring on the wide side.
func textWidth(s string) float64 {
	width := 0.0
	for _, r := range s {
		switch {
		case r >= 0x2E80: // East Asian scripts are square
			width += 12
		case strings.ContainsRune(" ./ijlrtf,()", r):
			width += 4.4
		default:
			width += 7.6
		}
	}
	return width
}

// shorten cuts s to a width in pixels.
func shorten(s string, width float64) string {
	if textWidth(s) <= width {
		return s
	}
	used := textWidth("…")
	for i, r := range s {
		if used += textWidth(string(r)); used > width {
			return s[:i] + "…"
		}
	}
	return s
}
