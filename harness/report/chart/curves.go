package chart

import "slices"

// Curves shows how a measure changes with a setting, one line for each contender.
type Curves struct {
	X, Y   Axis
	Curves []Curve // one or more
}

// Curve is a line through one or more points, in order of X, all above zero.
type Curve struct {
	Label  string
	X, Y   []float64
	Tone   Tone
	Dashed bool
}

// Draw lays the curves out, over their legend.
func (c Curves) Draw() *Drawing {
	var xValues, yValues []float64
	for _, curve := range c.Curves {
		xValues, yValues = append(xValues, curve.X...), append(yValues, curve.Y...)
	}
	xs, ys := newScale(xValues, planeLeft, planeRight), newScale(yValues, planeBottom, planeTop)
	slices.Sort(xValues)

	d := new(Drawing)
	d.plane(c.X, c.Y, xs, ys, slices.Compact(xValues))
	for _, curve := range slices.Backward(c.Curves) {
		for i := 1; i < len(curve.X); i++ {
			d.line(xs.at(curve.X[i-1]), ys.at(curve.Y[i-1]), xs.at(curve.X[i]), ys.at(curve.Y[i]), curve.class(), curve.Tone)
		}
		for i, x := range curve.X {
			d.dot(xs.at(x), ys.at(curve.Y[i]), 4, curve.Tone, curve.Label+": "+c.Y.Format(curve.Y[i])+" at "+c.X.Format(x))
		}
	}
	for _, curve := range c.Curves {
		d.height += 18
		d.line(0.5, d.height-8, 5, d.height-8, curve.class(), curve.Tone)
		d.text(5, d.height-4, 8, "", shorten(curve.Label, narrow-20))
	}
	return d
}

func (c Curve) class() string {
	if c.Dashed {
		return "curve dashed"
	}
	return "curve"
}
