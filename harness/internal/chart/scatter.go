package chart

import (
	"cmp"
	"slices"
)

// Scatter sets two costs against each other, and joins the points of the Pareto front.
type Scatter struct {
	X, Y Axis
	// Points holds one or more, the most important first: where labels would collide, those win.
	Points []Point
}

// Point is a labelled point with both values above zero.
type Point struct {
	Label string
	X, Y  float64
	Tone  Tone
	Front bool
}

func (c Scatter) draw(d *drawing) {
	var xValues, yValues []float64
	var front []Point
	for _, p := range c.Points {
		xValues, yValues = append(xValues, p.X), append(yValues, p.Y)
		if p.Front {
			front = append(front, p)
		}
	}
	xs, ys := newScale(xValues, planeLeft, planeRight), newScale(yValues, planeBottom, planeTop)

	var ticks []tick
	for _, v := range xs.ticks(5) {
		ticks = append(ticks, tick{xs.at(v), c.X.Format(v)})
	}

	d.plane(c.X.Title, ticks, c.Y, ys)
	slices.SortStableFunc(front, func(a, b Point) int { return cmp.Compare(a.X, b.X) })
	for i := 1; i < len(front); i++ {
		front[i].Y = min(front[i].Y, front[i-1].Y) // A point that ties may lie a little above the line.
	}
	for i, p := range front {
		// A staircase: all that lies above it and to its right is beaten on both counts.
		above, right := planeTop, planeRight
		if i > 0 {
			above = ys.at(front[i-1].Y)
		}
		if i+1 < len(front) {
			right = xs.at(front[i+1].X)
		}
		d.line(xs.at(p.X), above, xs.at(p.X), ys.at(p.Y), "curve dashed", Best)
		d.line(xs.at(p.X), ys.at(p.Y), right, ys.at(p.Y), "curve dashed", Best)
	}
	for _, p := range slices.Backward(c.Points) {
		radius := 4.5
		if p.Front {
			radius = 6
		}
		d.dot(xs.at(p.X), ys.at(p.Y), radius, p.Tone, p.Label+": "+c.Y.Format(p.Y)+", "+c.X.Format(p.X))
	}
	c.label(d, xs, ys)
}

type box struct{ left, top, right, bottom float64 }

func (b box) overlaps(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

// label names each point that has room beside it. The others keep their tooltip.
func (c Scatter) label(d *drawing, xs, ys scale) {
	width := d.width
	var taken []box
	for _, p := range c.Points {
		x, y := xs.at(p.X)*width/100, ys.at(p.Y)
		taken = append(taken, box{x - 4, y - 4, x + 4, y + 4})
	}
	for _, p := range c.Points {
		x, y, length := xs.at(p.X)*width/100, ys.at(p.Y), textWidth(p.Label)*11/12
		for _, side := range []struct{ dx, dy float64 }{{9, 0}, {-9, 0}, {4, 13}, {4, -13}, {-4, 13}, {-4, -13}} {
			place, class := box{x + side.dx, y + side.dy - 6, x + side.dx + length, y + side.dy + 6}, "halo"
			if side.dx < 0 {
				place.left, place.right, class = place.left-length, place.left, "halo end"
			}
			if place.left < planeLeft*width/100 || place.right > width || slices.ContainsFunc(taken, place.overlaps) {
				continue
			}
			taken = append(taken, place)
			d.text(xs.at(p.X), y+side.dy+4, side.dx, class, p.Label)
			break
		}
	}
}
