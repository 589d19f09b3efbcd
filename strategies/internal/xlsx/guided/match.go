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

	pieceBits  = 14
	multiplier = 0x9E3779B97F4A7C15
)

// matcher covers text, from its start, with literals and copies of earlier text.
type matcher struct {
	text   []byte
	tokens []token
	done   int // the tokens cover text[:done]

	pieces [1 << pieceBits]uint32 // where search last met each run of five bytes
}

func (m *matcher) reset(text []byte) {
	m.text, m.tokens, m.done = text, m.tokens[:0], 0
	clear(m.pieces[:])
}

func (m *matcher) finish() []token {
	m.search(len(m.text))
	m.tokens = appendLiterals(m.tokens, m.text[m.done:])
	return m.tokens
}

// match covers as much text on both sides of at as repeats at that distance.
func (m *matcher) match(at, distance int) {
	from, to := m.extend(at, distance)
	m.copy(from, to, distance)
}

// extend returns the text around at that repeats at that distance. It may begin before m.done.
func (m *matcher) extend(at, distance int) (from, to int) {
	from = max(at, m.done)
	to = from
	if distance <= 0 || distance > window {
		return from, to
	}
	text := m.text
	for ; to+8 <= len(text); to += 8 {
		if diff := load(text, to) ^ load(text, to-distance); diff != 0 {
			to += bits.TrailingZeros64(diff) / 8
			break
		}
	}
	for ; from > m.done && from-distance >= 8; from -= 8 {
		if diff := load(text, from-8) ^ load(text, from-8-distance); diff != 0 {
			from -= bits.LeadingZeros64(diff) / 8
			break
		}
	}
	return from, to
}

// copy covers what is left of a repeat, and the text before it with literals.
func (m *matcher) copy(from, to, distance int) {
	for from = max(from, m.done); to-from >= minMatch; from = m.done {
		length := min(to-from, maxMatch)
		m.tokens = appendCopy(appendLiterals(m.tokens, m.text[m.done:from]), length, distance)
		m.done = from + length
	}
}

// search looks for repeats in the uncovered text before end, as a general encoder does.
func (m *matcher) search(end int) {
	text := m.text
	last := min(end-minMatch, len(text)-8)
	for at := m.done; at <= last; {
		piece := load(text, at) << 24
		slot := &m.pieces[piece*multiplier>>(64-pieceBits)]
		earlier := int(*slot)
		*slot = uint32(at)
		if load(text, earlier)<<24 == piece {
			m.match(at, at-earlier)
		}
		// The stride grows while nothing is found, to pass quickly over random text.
		at = max(at+1+(at-m.done)>>6, m.done)
	}
}

func load(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }
