// Package chart draws the report's charts as SVG.
//
// Horizontal positions are percentages and all else is in pixels, so a chart
// fills any width while its text keeps its size. Colours are CSS variables, which
// follow the reader's light or dark theme. A plotting library would give neither,
// and its fonts would be loaded at every start of the program.
package chart

import (
	"cmp"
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

// The widths in pixels for which labels are laid out: in a file, and the least that a desktop and a phone give a chart.
const (
	fileWidth = 688
	wide      = 460
	narrow    = 300

	lineHeight = 15
)

// Chart is anything that can be drawn.
type Chart interface {
	draw(*drawing)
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

// drawing is a chart laid out for a width. It grows downwards.
type drawing struct {
	body          strings.Builder
	width, height float64
}

// Inline returns svg elements for a page that holds [Style], which shows the one that suits the screen.
func Inline(c Chart, title string) string {
	svg := func(class string, width float64) string {
		d := drawing{width: width}
		c.draw(&d)
		return fmt.Sprintf("<svg class=\"chart %s\" width=\"100%%\" height=\"%.0f\" role=\"img\" aria-label=\"%s\">\n%s</svg>",
			class, d.height, escape(title), &d.body)
	}
	return svg("wide", wide) + svg("narrow", narrow)
}

// File returns a whole SVG file, headed by a title and captions. It has its own background, so it can stand on any slide.
func File(c Chart, title string, captions ...string) string {
	const margin = 16
	head, d := drawing{width: fileWidth}, drawing{width: fileWidth}
	head.paragraph(0, "title", title)
	head.height += 6
	for _, caption := range captions {
		head.paragraph(0, "faint", caption)
	}
	c.draw(&d)
	top := head.height + 12
	return fmt.Sprintf(FileStart+` width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" role="img">
<title>%s</title>
<style>
%s</style>
<rect class="paper" width="100%%" height="100%%" rx="8"/>
<svg x="%d" y="%[5]d" width="%d" overflow="visible">
%s<g transform="translate(0 %.0f)">
%s</g></svg>
</svg>
`, fileWidth+2*margin, top+d.height+2*margin, escape(title), Style, margin, fileWidth, &head.body, top, &d.body)
}

// paragraph adds text at the bottom, x percent from the left, on as many lines as it needs.
func (d *drawing) paragraph(x float64, class, s string) {
	for _, line := range wrap(s, d.width*(1-x/100)/scaleOf(class)) {
		d.height += lineHeight
		d.text(x, d.height-3, 0, class, line)
	}
}

func (d *drawing) text(x, y, dx float64, class, s string) {
	fmt.Fprintf(&d.body, "<text x=\"%.1f%%\" y=\"%.0f\" dx=\"%.0f\" class=\"%s\">%s</text>\n", x, y, dx, class, escape(s))
}

func (d *drawing) line(x1, y1, x2, y2 float64, class string, tone Tone) {
	fmt.Fprintf(&d.body, "<line x1=\"%.1f%%\" y1=\"%.1f\" x2=\"%.1f%%\" y2=\"%.1f\" class=\"%s\"%s/>\n", x1, y1, x2, y2, class, tone.attribute())
}

func (d *drawing) bar(y, width, height float64, class string, tone Tone) {
	fmt.Fprintf(&d.body, "<rect y=\"%.0f\" width=\"%.1f%%\" height=\"%.0f\" rx=\"2\" class=\"%s\"%s/>\n", y, width, height, class, tone.attribute())
}

func (d *drawing) dot(x, y, radius float64, tone Tone, tooltip string) {
	fmt.Fprintf(&d.body, "<circle cx=\"%.1f%%\" cy=\"%.1f\" r=\"%.1f\" class=\"mark\"%s><title>%s</title></circle>\n",
		x, y, radius, tone.attribute(), escape(tooltip))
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

// scaleOf is how much wider than plain text a class of the style sheet is.
func scaleOf(class string) float64 {
	switch {
	case class == "title":
		return 1.4
	case class == "small":
		return 0.88
	case strings.Contains(class, "bold"):
		return 1.15
	default:
		return 1
	}
}

// wrap breaks s into lines of a width in pixels: after a space or a slash, failing that anywhere.
func wrap(s string, width float64) []string {
	used := 0.0
	for i, r := range s {
		if used += textWidth(string(r)); used > width && i > 0 {
			end := cmp.Or(strings.LastIndexAny(s[:i], " /")+1, i)
			return append([]string{s[:end]}, wrap(s[end:], width)...)
		}
	}
	return []string{s}
}
