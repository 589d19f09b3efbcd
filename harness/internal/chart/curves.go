package chart

import "slices"

// Curves shows how a measure changes with a setting, one line for each contender.
type Curves struct {
	Setting string
	Steps   []Step
	Y       Axis
	Curves  []Curve
}

// Step is one value of the setting. Steps lie on a logarithmic axis, or evenly if any has no value above zero.
type Step struct {
	Label string
	Value float64
}

// Curve has a value for each step, or zero where it has none. It has at least one.
type Curve struct {
	Label  string
	Y      []float64
	Tone   Tone
	Dashed bool
}

func (c Curves) draw(d *drawing) {
	var values []float64
	for _, curve := range c.Curves {
		values = append(values, curve.Y...)
	}
	ys := newScale(slices.DeleteFunc(values, func(v float64) bool { return v == 0 }), planeBottom, planeTop)
	ticks := c.ticks()

	d.plane(c.Setting, ticks, c.Y, ys)
	for _, curve := range slices.Backward(c.Curves) {
		for i, y := range curve.Y {
			if y == 0 {
				continue
			}
			if i+1 < len(curve.Y) && curve.Y[i+1] > 0 {
				d.line(ticks[i].at, ys.at(y), ticks[i+1].at, ys.at(curve.Y[i+1]), curve.class(), curve.Tone)
			}
			d.dot(ticks[i].at, ys.at(y), 4, curve.Tone, curve.Label+": "+c.Y.Format(y)+" at "+ticks[i].label)
		}
	}
	for _, curve := range c.Curves {
		d.height += 3
		d.line(0.5, d.height+8, 5, d.height+8, curve.class(), curve.Tone)
		d.paragraph(7, "", curve.Label)
	}
}

func (c Curves) ticks() []tick {
	var values []float64
	for _, step := range c.Steps {
		values = append(values, step.Value)
	}
	ticks := make([]tick, len(values))
	for i, step := range c.Steps {
		ticks[i] = tick{planeLeft + (planeRight-planeLeft)*(float64(i)+0.5)/float64(len(values)), step.Label}
		if slices.Min(values) > 0 {
			ticks[i].at = newScale(values, planeLeft, planeRight).at(step.Value)
		}
	}
	return ticks
}

func (c Curve) class() string {
	if c.Dashed {
		return "curve dashed"
	}
	return "curve"
}
