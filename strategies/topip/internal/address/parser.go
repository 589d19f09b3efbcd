package address

import (
	"bytes"
	"encoding/binary"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Parser is one way of reading addresses.
type Parser struct {
	kernels vector.Kernels
	quads   func(text []byte, starts, numbers, others []uint32) (found int)
	bare    func(text []byte) (Addr, bool)
}

var lineFeed = vector.NewByteSet("\n")

// LineEnds returns, in the array of ends, the offset that follows each line feed
// of text. It needs room for twice [Padding] more than there are.
func (p *Parser) LineEnds(text []byte, ends []uint32) []uint32 {
	return p.kernels.FindAll(text, lineFeed, ends)
}

// Quads reads the usual kind of field, a bare IPv4 address with a blank after it,
// at each of the given offsets. It returns the addresses, in the array of numbers,
// and the indexes in starts of the fields of any other kind, in the array of others.
func (p *Parser) Quads(text []byte, starts, numbers, others []uint32) (_, _ []uint32) {
	_ = text[:len(text)+Padding]
	found := p.quads(text, starts, numbers[:len(starts)], others[:len(starts)])
	return numbers[:found], others[:len(starts)-found]
}

// CellSize is the room that [PutCell] fills.
const CellSize = 16

// PutCell copies a field that does not end at a blank, such that [Parser.Quads] reads all of it or refuses it.
func PutCell(cell, field []byte) {
	length := len(field)
	if length >= CellSize {
		length = 0
	}
	// With its top bit set, a blank within the field does not end it.
	first, second := wordAt(field, 0), wordAt(field, 8)
	binary.LittleEndian.PutUint64(cell, first|(above(first, ' ')^topBits))
	binary.LittleEndian.PutUint64(cell[8:], second|(above(second, ' ')^topBits))
	cell[length] = '\n'
}

// MaxField is the length of the longest field that can be an address.
const MaxField = 128

// Parse reads a field that is one address of either family, in any spelling. A port, a zone, brackets and
// quotes are dropped. Of a list with commas, as proxies write in X-Forwarded-For, it reads the first address.
func (p *Parser) Parse(field []byte) (Addr, bool) {
	if len(field) <= MaxField {
		if addr, ok := p.bare(field); ok {
			return addr, true
		}
	}
	if comma := bytes.IndexByte(field[:min(len(field), MaxField)], ','); comma >= 0 {
		field = bytes.TrimRight(field[:comma], " ")
		// What opens before the first address closes after the last.
		for len(field) > 0 && closers[field[0]] != 0 && bytes.IndexByte(field[1:], closers[field[0]]) < 0 {
			field = field[1:]
		}
	}
	if len(field) > MaxField {
		return Addr{}, false
	}
	// Files that were joined keep their byte order marks.
	field = bytes.TrimPrefix(field, []byte("\ufeff"))
	for len(field) > 0 && closers[field[0]] != 0 {
		end := bytes.LastIndexByte(field, closers[field[0]])
		if end < 1 || end+1 < len(field) && !isPort(field[end+1:]) {
			return Addr{}, false
		}
		field = field[1:end]
	}
	// Without brackets, a port can only be told from the end of an address by the dot before it.
	if dot := bytes.IndexByte(field, '.'); dot >= 0 {
		if colon := bytes.LastIndexByte(field, ':'); colon > dot && isPort(field[colon:]) {
			field = field[:colon]
		}
	}
	return p.bare(field)
}

var closers = [256]byte{'"': '"', '\'': '\'', '[': ']', '(': ')', '<': '>'}

// isPort reports whether text is a colon and a port number.
func isPort(text []byte) bool {
	if len(text) < len(":0") || len(text) > len(":65535") || text[0] != ':' {
		return false
	}
	port := 0
	for _, c := range text[1:] {
		if c-'0' > 9 {
			return false
		}
		port = port*10 + int(c-'0')
	}
	return port <= 65535
}
