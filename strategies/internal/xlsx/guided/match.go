package guided

import (
	"encoding/binary"
	"math/bits"
)

const (
	window = 32 << 10
	// A shorter match costs about as many bits as its bytes would.
	minMatch = 4
	// Deflate allows 258, but only through an irregular code.
	maxMatch = 257
	// A gap shorter than this seldom repays a search.
	minSearch = 12

	hashBits   = 12
	multiplier = 0x9E3779B97F4A7C15
)

// step is a run of literal bytes followed by a copy of earlier text.
type step struct {
	literals         uint32
	length, distance uint16
}

// matcher splits text into steps.
type matcher struct {
	text  []byte
	steps []step
	done  int // the steps cover text[:done]

	above  []Field               // each column's latest field
	values [1 << hashBits]uint32 // where each whole value last began
	pieces [1 << hashBits]uint32 // where search last met each run of five bytes
}

// split returns steps that cover text, but for some literals at its end.
func (m *matcher) split(text []byte, fields []Field) []step {
	m.text, m.steps, m.done = text, m.steps[:0], 0
	clear(m.above)
	clear(m.values[:])
	clear(m.pieces[:])
	for _, f := range fields {
		start, end := int(f.Start), int(f.End)
		if start+8 > len(text) {
			break
		}
		for int(f.Column) >= len(m.above) {
			m.above = append(m.above, Field{})
		}
		above := m.above[f.Column]
		m.above[f.Column] = f
		slot := &m.values[hashValue(text, f)]
		twin := int(*slot)
		*slot = f.Start

		// A repeated value comes with the same markup on both sides: one match takes all three.
		if twin != 0 && start-twin <= window && load(text, twin) == load(text, start) {
			m.match(start, start-twin)
		} else {
			m.match(start, start-int(above.Start))
		}
		if m.done > end {
			continue
		}
		if end-m.done >= minSearch {
			m.search(end)
		}
		m.match(end, end-int(above.End))
	}
	m.search(len(text))
	return m.steps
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
		m.steps = append(m.steps, step{uint32(start - m.done), uint16(length), uint16(distance)})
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

func hashValue(text []byte, f Field) uint64 {
	head, tail := load(text, int(f.Start)), load(text, max(int(f.End), 8)-8)
	if size := f.End - f.Start; size < 8 {
		// The bytes around a short value may hold a row number.
		head, tail = head&(1<<(8*size)-1), 0
	}
	shape := uint64(f.Column)<<32 | uint64(f.End-f.Start)
	return (head*multiplier + tail + shape) * multiplier >> (64 - hashBits)
}

func load(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }
