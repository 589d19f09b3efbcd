package groupby

import (
	"math"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// totals sums up some values in fixed point: as whole numbers of a power of ten.
type totals = vector.Totals

var noValues = totals{Min: math.MaxInt64, Max: math.MinInt64}

// A column holds each group's totals of one value column. Whatever does not fit in 64 bits at the
// column's scale is kept apart, in 128 bits or else in numbers of any size, and the three are added up at the end.
type column struct {
	// scale is the number of decimal places in fixed. It only grows.
	scale int
	fixed []totals
	// long reaches only as far as the last group that needs it.
	long []longTotals
	wide map[uint32]*wideTotals
	// wideSize is the size of the largest in wide.
	wideSize int
	scratch  wideTotals
	// singles and places make a batch of the encoded groups that have one value.
	singles values
	places  []uint32
}

func (c *column) reset() {
	c.fixed, c.long, c.wide, c.wideSize = c.fixed[:0], c.long[:0], nil, 0
}

func (c *column) size() int {
	return len(slab.Bytes(c.fixed)) + len(slab.Bytes(c.long)) + c.wideSize*len(c.wide)
}

func (c *column) update(v *values, rows, ids []uint32) {
	c.raiseScale(v.Scale)
	for done := 0; done < len(ids); done++ {
		if v.Scale == c.scale {
			if done += kernels.Accumulate(c.fixed, ids[done:], rows[done:], v.Values); done == len(ids) {
				break
			}
		}
		if value := v.Values[rows[done]]; value != vector.NotFixed {
			c.add(ids[done], totals{Min: value, Max: value, Sum: value, Count: 1}, v.Scale)
		}
	}
	if len(v.Wide) > 0 {
		c.updateWide(v, rows, ids)
	}
}

func (c *column) updateWide(v *values, rows, ids []uint32) {
	var one longTotals
	texts := v.wide.Fields()
	vector.Prefetch(c.long, ids, 0)
	for at, row := range rows {
		switch i := v.wideIndex[row]; {
		case i < 0:
		case fitsLong(v.Scientific[i]):
			one.set(v.Scientific[i])
			c.addLong(ids[at], &one)
		default:
			c.addWide(ids[at], c.scratch.setText(texts.Text(i)))
		}
	}
}

var kernels = vector.Best()

// add adds totals of one or more values, at a scale no higher than the column's.
func (c *column) add(id uint32, t totals, scale int) {
	if scale < c.scale {
		scaled, fits := rescaled(t, c.scale-scale)
		if !fits {
			c.addWide(id, c.scratch.setFixed(t, scale))
			return
		}
		t = scaled
	}
	into := &c.fixed[id]
	if vector.Overflows(into.Sum, t.Sum) {
		c.moveToWide(id)
	}
	into.Min, into.Max, into.Sum, into.Count = min(into.Min, t.Min), max(into.Max, t.Max), into.Sum+t.Sum, into.Count+t.Count
}

func rescaled(t totals, places int) (_ totals, fits bool) {
	factor := vector.PowersOfTen[places]
	limit := math.MaxInt64 / factor
	fits = min(t.Min, t.Sum) >= -limit && max(t.Max, t.Sum) <= limit
	return totals{Min: t.Min * factor, Max: t.Max * factor, Sum: t.Sum * factor, Count: t.Count}, fits
}

func (c *column) raiseScale(scale int) {
	if scale <= c.scale {
		return
	}
	for id, t := range c.fixed {
		if scaled, fits := rescaled(t, scale-c.scale); t.Count > 0 && fits {
			c.fixed[id] = scaled
		} else {
			c.moveToWide(uint32(id))
		}
	}
	c.scale = scale
}

func (c *column) moveToWide(id uint32) {
	if t := c.fixed[id]; t.Count > 0 {
		c.addWide(id, c.scratch.setFixed(t, c.scale))
		c.fixed[id] = noValues
	}
}

// addLong may change l.
func (c *column) addLong(id uint32, l *longTotals) {
	c.long = slab.Extend(c.long, int(id)+1, longTotals{})
	if into := &c.long[id]; !into.add(l) {
		// Starting afresh keeps one odd value from slowing down all that follow.
		c.addWide(id, c.scratch.setLong(into))
		*into = *l
	}
}

func (c *column) addWide(id uint32, w *wideTotals) {
	into := c.wide[id]
	if into == nil {
		if into = new(wideTotals); c.wide == nil {
			c.wide = map[uint32]*wideTotals{}
		}
		c.wide[id] = into
	}
	into.add(w)
	c.wideSize = max(c.wideSize, into.size())
}

func (c *column) hasLong(id uint32) bool { return int(id) < len(c.long) && c.long[id].count > 0 }
func (c *column) hasWide(id uint32) bool { return c.wide != nil && c.wide[id] != nil }

// gatherLong moves a group's fixed totals to its long ones, and returns those. If that overflows, it has wide ones afterwards.
func (c *column) gatherLong(id uint32) *longTotals {
	if t := c.fixed[id]; t.Count > 0 {
		c.addLong(id, &longTotals{int128Of(t.Min), int128Of(t.Max), int128Of(t.Sum), t.Count, c.scale})
		c.fixed[id] = noValues
	}
	return &c.long[id]
}

// whole returns all of a group's totals, which are valid until the column is next used.
func (c *column) whole(id uint32) *wideTotals {
	if c.hasLong(id) {
		long := c.gatherLong(id)
		if !c.hasWide(id) {
			return c.scratch.setLong(long)
		}
		c.addWide(id, c.scratch.setLong(long))
		*long = longTotals{}
	}
	c.moveToWide(id)
	return c.wide[id]
}
