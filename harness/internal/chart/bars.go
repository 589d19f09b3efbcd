package chart

// Bars is a list of horizontal bars on one linear scale that starts at zero.
type Bars []Bar

// Bar is one bar, under its label and its note.
type Bar struct {
	Group  string // a heading, drawn where it changes
	Label  string
	Note   string // the value in words
	Value  float64
	Lo, Hi float64 // its interval, if Hi is above zero
	Tone   Tone
}

func (c Bars) draw(d *drawing) {
	const thickness, gap = 9, 8
	full := 0.0
	for _, b := range c {
		full = max(full, b.Value, b.Hi)
	}
	for i, b := range c {
		if b.Group != "" && (i == 0 || b.Group != c[i-1].Group) {
			d.height += gap
			d.paragraph(0, "bold faint", b.Group)
			d.height += gap / 2
		}
		class := ""
		if b.Tone == Best {
			class = "bold"
		}
		d.paragraph(0, class, b.Label)
		if lines := wrap(b.Label, d.width/scaleOf(class)); textWidth(lines[len(lines)-1])*scaleOf(class)+textWidth("  "+b.Note) > d.width {
			d.height += lineHeight
		}
		d.text(100, d.height-3, 0, "end faint", b.Note)
		top := d.height + 2
		d.bar(top, 100, thickness, "track", "")
		if b.Value > 0 {
			d.bar(top, max(100*b.Value/full, 0.4), thickness, "mark", b.Tone)
		}
		if b.Hi > 0 {
			lo, hi, middle := 100*b.Lo/full, 100*b.Hi/full, top+thickness/2.0
			d.line(lo, middle, hi, middle, "whisker", "")
			d.line(lo, middle-3, lo, middle+3, "whisker", "")
			d.line(hi, middle-3, hi, middle+3, "whisker", "")
		}
		d.height = top + thickness + gap
	}
}
