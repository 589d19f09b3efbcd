package guided

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

const (
	window = 32 << 10
	// A shorter match costs about as many bits as its bytes would.
	minMatch = 4
	// Deflate allows 258, but only through an irregular code.
	maxMatch = 257
	// A gap shorter than this seldom repays a search.
	minSearch = 12

	hashBits   = 11
	multiplier = 0x9E3779B97F4A7C15
)

// matcher splits text into literals and copies of earlier text.
type matcher struct {
	text   []byte
	tokens []token
	done   int // the tokens cover text[:done]

	columns []column
	twins   []uint32
	values  [1 << hashBits]uint64 // where each whole value last began
	pieces  [1 << hashBits]uint32 // where search last met each run of five bytes
}

// column is what the matcher remembers of one.
type column struct {
	start, end int // of its latest value
	// vain counts the bytes searched since a search last paid off. Most searches in a column of
	// random text, such as hashes, are then skipped.
	vain, skipped int
}

func (m *matcher) split(text []byte, fields []Field) []token {
	m.text, m.tokens, m.done = text, m.tokens[:0], 0
	clear(m.columns)
	clear(m.pieces[:])
	for i, twin := range m.findTwins(fields) {
		f := fields[i]
		start, end := int(f.Start), int(f.End)
		for int(f.Column) >= len(m.columns) {
			m.columns = append(m.columns, column{})
		}
		above := &m.columns[f.Column]

		// A repeated value comes with the same markup on both sides: one match takes all three.
		from := above.start
		if twin != 0 {
			from = int(twin)
		}
		m.match(start, start-from)
		if m.done <= end {
			if end-m.done >= minSearch {
				m.searchIn(above, start, end)
			}
			m.match(end, end-above.end)
		}
		above.start, above.end = start, end
	}
	m.search(len(text))
	m.tokens = appendLiterals(m.tokens, text[m.done:])
	return m.tokens
}

// findTwins returns, for all fields but some at the end, where the same value seems to have last
// begun within reach, or 0. In a loop of their own, the look-ups overlap.
func (m *matcher) findTwins(fields []Field) []uint32 {
	text := m.text
	for len(fields) > 0 && int(fields[len(fields)-1].Start)+8 > len(text) {
		fields = fields[:len(fields)-1]
	}
	clear(m.values[:])
	twins := slices.Grow(m.twins[:0], len(fields))[:len(fields)]
	for i, f := range fields {
		hash := hashValue(text, f)
		slot := &m.values[hash>>(64-hashBits)]
		// The slot holds more bits of the hash above a place, so another value seems far away.
		entry := hash<<hashBits&^math.MaxUint32 | uint64(f.Start)
		twin := uint32(*slot)
		if entry-*slot > window {
			twin = 0
		}
		*slot, twins[i] = entry, twin
	}
	m.twins = twins
	return twins
}

// searchIn searches up to the end of a value, unless that has been in vain in its column.
func (m *matcher) searchIn(c *column, start, end int) {
	const patience, retry = 1 << 8, 32
	if markupDone := start-m.done < minSearch; markupDone && c.vain > patience {
		if c.skipped++; c.skipped%retry != 0 {
			return
		}
	}
	before := m.done
	m.search(end)
	if c.vain += end - before; m.done > before {
		c.vain /= 2
	}
}

// match covers as much text on both sides of at as repeats at that distance.
func (m *matcher) match(at, distance int) {
	if distance <= 0 || distance > window {
		return
	}
	text := m.text
	start := max(at, m.done)
	end := start
	for end+8 <= len(text) {
		if diff := load(text, end) ^ load(text, end-distance); diff != 0 {
			end += bits.TrailingZeros64(diff) / 8
			break
		}
		end += 8
	}
	for start > m.done && start-distance >= 8 {
		if diff := load(text, start-8) ^ load(text, start-8-distance); diff != 0 {
			start -= bits.LeadingZeros64(diff) / 8
			break
		}
		start -= 8
	}
	start = max(start, m.done)
	for end-start >= minMatch {
		length := min(end-start, maxMatch)
		m.tokens = appendCopy(appendLiterals(m.tokens, text[m.done:start]), length, distance)
		start += length
		m.done = start
	}
}

// search looks for repeats in the uncovered text before end, as a general encoder does.
func (m *matcher) search(end int) {
	text := m.text
	last := min(end-minMatch, len(text)-8)
	for at := m.done; at <= last; {
		piece := load(text, at) << 24
		slot := &m.pieces[piece*multiplier>>(64-hashBits)]
		earlier := int(*slot)
		*slot = uint32(at)
		if load(text, earlier)<<24 == piece {
			m.match(at, at-earlier)
		}
		// The stride grows while nothing is found, to pass quickly over random text.
		at = max(at+1+(at-m.done)>>6, m.done)
	}
}

// hashValue looks at a value's column, size, and first and last eight bytes.
func hashValue(text []byte, f Field) uint64 {
	size := f.End - f.Start
	// The bytes after a short value are left out, since they may hold a row number.
	within := ^(^uint64(0) << (8 * size))
	head, tail := load(text, int(f.Start))&within, load(text, max(int(f.End)-8, int(f.Start)))&within
	return (bits.RotateLeft64(head*multiplier, 32) + tail + uint64(f.Column)<<32 + uint64(size)) * multiplier
}

func load(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }
