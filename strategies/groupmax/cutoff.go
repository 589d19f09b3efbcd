package groupmax

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/groups"
)

const (
	// manyWinners is how many rows a worker copies before a cutoff repays its upkeep.
	manyWinners = 1 << 15
	// largestTop bounds the memory of a cutoff.
	largestTop    = 1 << 15
	bucketsPerTop = 4
)

// A cutoff spares a search for the top few nearly all of its work, where groups are many or their values keep rising.
// Once that many groups are known to reach some value, a row below it cannot be printed.
//
// It keeps the largest value in each of some buckets, picked by the key's hash. Two buckets never
// share a group, so as many groups reach a value as there are buckets that do.
type cutoff struct {
	top, winners int
	value        float64

	seed           maphash.Seed
	maxima, sorted []float64
	// noted counts the rows since value was worked out.
	noted int
	rows  []uint32
}

// selectRows returns the rows that may matter, or nil for all.
func (c *cutoff) selectRows(keys groups.Fields, values []float64) []uint32 {
	// A key that is not text must be rejected, whatever its value.
	if c.top == 0 || c.top > largestTop || c.winners < manyWinners || !keys.AllUTF8(len(values)) {
		return nil
	}
	if c.maxima == nil {
		c.value, c.seed, c.rows = math.Inf(-1), maphash.MakeSeed(), []uint32{}
		c.maxima = slices.Repeat([]float64{c.value}, bucketsPerTop*c.top)
	}
	c.rows = c.rows[:0]
	for row, value := range values {
		if value >= c.value {
			c.rows = append(c.rows, uint32(row))
			c.note(keys.Text(row), value)
		}
	}
	return c.rows
}

func (c *cutoff) note(key []byte, value float64) {
	bucket := &c.maxima[maphash.Bytes(c.seed, key)%uint64(len(c.maxima))]
	*bucket = max(*bucket, value)
	if c.noted++; c.noted > 16*len(c.maxima) {
		c.sorted, c.noted = append(c.sorted[:0], c.maxima...), 0
		slices.Sort(c.sorted)
		c.value = c.sorted[len(c.sorted)-c.top]
	}
}
