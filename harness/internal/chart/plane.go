package chart

import (
	"math"
	"slices"
)

// The plotting area of a chart with two axes: percent across, pixels down.
const (
	planeLeft, planeRight = 15.0, 98.0
	planeTop, planeBottom = 24.0, 304.0
)

// Axis is a logarithmic axis: results span powers of ten, and equal ratios should look equal.
type Axis struct {
	Title  string
	Format func(float64) string
}

// scale maps values between lo and hi to positions between from and to.
type scale struct{ lo, hi, from, to float64 }

// newScale spans values, which are above zero, with a margin on both sides.
func newScale(values []float64, from, to float64) scale {
	lo, hi := slices.Min(values), slices.Max(values)
	margin := max(math.Pow(hi/lo, 0.08), math.Sqrt(3*lo/hi), 1.1)
	return scale{lo / margin, hi * margin, from, to}
}

func (s scale) at(v float64) float64 {
	return s.from + (s.to-s.from)*math.Log(v/s.lo)/math.Log(s.hi/s.lo)
}

// ticks returns round values on the scale: the densest series that has no more than most.
func (s scale) ticks(most int) []float64 {
	var ticks []float64
	for _, series := range []struct {
		steps   []float64
		decades int
	}{
		{[]float64{1, 1.5, 2, 3, 5, 7}, 1}, {[]float64{1, 2, 5}, 1}, {[]float64{1, 3}, 1}, {[]float64{1}, 1}, {[]float64{1}, 2},
	} {
		ticks = nil
		for power := int(math.Floor(math.Log10(s.lo))); math.Pow10(power) <= s.hi; power += series.decades {
			for _, step := range series.steps {
				if v := step * math.Pow10(power); s.lo <= v && v <= s.hi {
					ticks = append(ticks, v)
				}
			}
		}
		if len(ticks) <= most {
			break
		}
	}
	return ticks
}

// tick is a labelled place on the horizontal axis.
type tick struct {
	at    float64
	label string
}

// plane draws the grid, the ticks and the titles of two axes.
func (d *drawing) plane(xTitle string, xTicks []tick, y Axis, ys scale) {
	d.text(0, 12, 0, "faint bold", y.Title)
	for _, v := range ys.ticks(6) {
		d.line(planeLeft, ys.at(v), planeRight, ys.at(v), "grid", "")
		d.text(planeLeft, ys.at(v)+4, -6, "end faint", y.Format(v))
	}
	for _, t := range xTicks {
		d.line(t.at, planeTop, t.at, planeBottom, "grid", "")
	}
	free := 0.0
	for _, t := range xTicks {
		centre, half := t.at*d.width/100, textWidth(t.label)/2
		if centre-half >= free && centre+half <= d.width+8 {
			d.text(t.at, planeBottom+16, 0, "middle faint", t.label)
			free = centre + half + 4
		}
	}
	d.text(planeRight, planeBottom+34, 0, "end faint bold", xTitle)
	d.height = planeBottom + 40
}
