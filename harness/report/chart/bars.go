package chart

// Bars is a list of horizontal bars on one linear scale that starts at zero.
type Bars struct {
	Bars []Bar
	// Full is the value of a bar of full length. Longer ones are cut off, and marked so.
	// If it is zero, the longest bar is full.
	Full float64
}

// Bar is one bar, under its label and its note.
type Bar struct {
	Group  string // a heading, drawn where it changes
	Label  string
	Note   string // the value in words
	Value  float64
	Lo, Hi float64 // its interval, if Hi is above zero
	Tone   Tone
}

// Draw lays the bars out.
func (c Bars) Draw() *Drawing {
	const rowHeight, groupHeight, thickness = 33, 26, 9
	full := c.Full
	if full == 0 {
		for _, b := range c.Bars {
			full = max(full, b.Value, b.Hi)
		}
	}
	length := func(v float64) float64 { return 100 * min(v/full, 1) }

	d := new(Drawing)
	baselines := make([]float64, len(c.Bars))
	for i, b := range c.Bars {
		if b.Group != "" && (i == 0 || b.Group != c.Bars[i-1].Group) {
			d.text(0, d.height+groupHeight-9, 0, "bold faint", b.Group)
			d.height += groupHeight
		}
		baselines[i] = d.height + 12
		top := d.height + 17
		d.text(100, baselines[i], 0, "end faint", b.Note)
		d.bar(top, 100, thickness, "track", "")
		if b.Value > 0 {
			d.bar(top, max(length(b.Value), 0.4), thickness, "mark", b.Tone)
		}
		if b.Value > full {
			d.text(96, top+thickness-1, 0, "halo bold", "//")
		} else if b.Hi > 0 {
			lo, hi, middle := length(b.Lo), length(b.Hi), top+thickness/2.0
			d.line(lo, middle, hi, middle, "whisker", "")
			d.line(lo, middle-3, lo, middle+3, "whisker", "")
			d.line(hi, middle-3, hi, middle+3, "whisker", "")
		}
		d.height += rowHeight
	}
	d.atEachWidth(func(width float64) {
		for i, b := range c.Bars {
			class := ""
			if b.Tone == Best {
				class = "bold"
			}
			d.text(0, baselines[i], 0, class, shorten(b.Label, width-textWidth(b.Note)))
		}
	})
	return d
}
