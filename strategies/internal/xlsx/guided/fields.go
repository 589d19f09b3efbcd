package guided

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// A gap shorter than this seldom repays a search.
	minSearch = 12
	// near is how far away the value above may be before a neighbour is the better guess.
	near      = 2 << 10
	valueBits = 11
)

// splitter turns text into tokens by trying, for each value, the few places that it may repeat.
type splitter struct {
	matcher
	columns []column
	repeats []uint32
	values  [1 << valueBits]uint64 // where each whole value last began, below more bits of its hash
}

// column is what a splitter remembers of one.
type column struct {
	above Field
	// wasted grows with the bytes searched and shrinks with those saved. It stops most searches in
	// a column of random text, such as hashes.
	wasted, skipped int
}

func (s *splitter) split(text []byte, fields []Field) []token {
	s.reset(text)
	clear(s.columns)
	// Eight bytes are read after a field.
	for len(fields) > 0 && int(fields[len(fields)-1].End)+8 > len(text) {
		fields = fields[:len(fields)-1]
	}
	for i, repeat := range s.findRepeats(fields) {
		f := fields[i]
		for int(f.Column) >= len(s.columns) {
			s.columns = append(s.columns, column{})
		}
		c := &s.columns[f.Column]
		start, end := int(f.Start), int(f.End)

		// A repeated value comes with the same markup on both sides: one match takes all three.
		// A new one still has the markup of the value above, and often its first bytes.
		if repeat == 0 {
			repeat = c.above.Start
		}
		distance := start - int(repeat)
		from, to := s.extend(start, distance)
		if from-s.done > minMatch {
			s.search(from) // in a sparse table, the markup before is more like that of this row
		}
		s.copy(from, to, distance)

		if s.done <= end {
			if end-s.done >= minSearch {
				s.searchValue(c, start, end)
			}
			if distance = end - int(c.above.End); distance <= near || !s.matchNeighbour(fields[:i], end) {
				s.match(end, distance)
			}
		}
		c.above = f
	}
	return s.finish()
}

// findRepeats returns, for each field, where the same value seems to have last begun within reach,
// or 0. In a loop of their own, the look-ups overlap.
func (s *splitter) findRepeats(fields []Field) []uint32 {
	clear(s.values[:])
	text, repeats := s.text, slices.Grow(s.repeats[:0], len(fields))[:len(fields)]
	for i, f := range fields {
		hash := hashValue(text, f)
		slot := &s.values[hash>>(64-valueBits)]
		// With the hash above the place, another value seems far away.
		entry := hash<<valueBits&^math.MaxUint32 | uint64(f.Start)
		repeat := uint32(*slot)
		if entry-*slot > window {
			repeat = 0
		}
		*slot, repeats[i] = entry, repeat
	}
	s.repeats = repeats
	return repeats
}

// hashValue looks at a value's size, and its first and last eight bytes.
func hashValue(text []byte, f Field) uint64 {
	size := f.End - f.Start
	// The bytes after a short value are left out, since they may hold a row number.
	within := ^(^uint64(0) << (8 * size))
	head, tail := load(text, int(f.Start))&within, load(text, max(int(f.End)-8, int(f.Start)))&within
	return (bits.RotateLeft64(head*multiplier, 32) + tail + uint64(size) + 1) * multiplier
}

// matchNeighbour copies the markup that follows a value from one of the last few fields.
// In a wide or sparse table, the row above is too far away or too different.
func (s *splitter) matchNeighbour(earlier []Field, end int) bool {
	const neighbours = 4
	for _, f := range slices.Backward(earlier[max(len(earlier)-neighbours, 0):]) {
		if load(s.text, int(f.End)) == load(s.text, end) {
			s.match(end, end-int(f.End))
			return true
		}
	}
	return false
}

// searchValue searches up to the end of a value, unless that has not paid in its column.
func (s *splitter) searchValue(c *column, start, end int) {
	const patience, retry, worth = 256, 32, 8
	if markupDone := start-s.done < minSearch; markupDone && c.wasted >= patience {
		if c.skipped++; c.skipped%retry != 0 {
			return
		}
	}
	searched, tokens := end-s.done, len(s.tokens)
	s.search(end)
	saved := searched - (len(s.tokens) - tokens) - (end - s.done)
	c.wasted = min(max(c.wasted+searched-worth*saved, -16*patience), patience)
}
