package groupmax

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/groups"
)

const (
	// manyGroups is where a cutoff starts to repay its upkeep.
	manyGroups = 1 << 15
	// largestTop bounds the memory of a cutoff.
	largestTop    = 1 << 15
	bucketsPerTop = 4
)

// A cutoff spares a search for the top few among many groups nearly all of its lookups.
// Once that many groups are known to reach some value, a row below it cannot be printed.
//
// It keeps the largest value in each of some buckets, picked by the key's hash. Two buckets never
// share a group, so as many groups reach a value as there are buckets that do.
type cutoff struct {
	top, groupsSeen int
	value           float64

	seed           maphash.Seed
	maxima, sorted []float64
	// noted counts the rows since value was worked out.
	noted int
	rows  []uint32
}

// selectRows returns the rows that may matter, or nil for all.
func (c *cutoff) selectRows(keys groups.Fields, values []float64) []uint32 {
	if c.top == 0 || c.top > largestTop || c.groupsSeen < manyGroups {
		return nil
	}
	if c.maxima == nil {
		c.value, c.seed, c.rows = math.Inf(-1), maphash.MakeSeed(), []uint32{}
		c.maxima = slices.Repeat([]float64{c.value}, bucketsPerTop*c.top)
	}
	c.rows = c.rows[:0]
	for row, value := range values {
		if key := keys.Text(row); !isText(key) {
			c.rows = append(c.rows, uint32(row)) // to be rejected, whatever its value
		} else if value >= c.value {
			c.rows = append(c.rows, uint32(row))
			c.note(key, value)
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

// isText is utf8.Valid, with no call for a short key that has only ASCII in it and behind it.
func isText(key []byte) bool {
	const high = 0x8080808080808080
	padded := key[:16]
	return len(key) <= 16 && (binary.LittleEndian.Uint64(padded)|binary.LittleEndian.Uint64(padded[8:]))&high == 0 || utf8.Valid(key)
}
