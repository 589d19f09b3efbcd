package guided

import (
	"math/bits"
	"slices"
)

// token is a literal byte, or one of the three parts of a copy: its length, its distance's symbol, and
// that distance's extra bits. All index one table of codes, so counting and writing them takes no
// branch that depends on the text. Extra bits are indexed by their number, and stand above the index.
type token uint32

// Where each sort of token begins in the table.
const (
	firstLength   = 256
	firstDistance = firstLength + maxMatch + 1
	firstExtra    = firstDistance + distanceSymbols
	tableSize     = 1 << 10

	maxExtraBits = 13
)

func (t token) index() uint32 { return uint32(t) % tableSize }

func appendLiterals(tokens []token, text []byte) []token {
	n := len(tokens)
	tokens = slices.Grow(tokens, len(text)+8)
	// Most runs are short. Taking eight bytes whatever their number spares a mispredicted branch.
	at := 0
	for ; at+8 <= cap(text); at += 8 {
		from, to := (*[8]byte)(text[at:at+8]), (*[8]token)(tokens[n+at:n+at+8])
		to[0], to[1], to[2], to[3] = token(from[0]), token(from[1]), token(from[2]), token(from[3])
		to[4], to[5], to[6], to[7] = token(from[4]), token(from[5]), token(from[6]), token(from[7])
		if at+8 >= len(text) {
			return tokens[:n+len(text)]
		}
	}
	tokens = tokens[:n+at]
	for _, b := range text[at:] {
		tokens = append(tokens, token(b))
	}
	return tokens
}

func appendCopy(tokens []token, length, distance int) []token {
	n := uint32(distance - 1)
	extraBits := uint32(bits.Len32(n|2)-2) % 32
	symbol := 2*extraBits + n>>extraBits
	return append(tokens, token(firstLength+length), token(firstDistance+symbol), token(firstExtra+extraBits+n&(1<<extraBits-1)*tableSize))
}
