package address

import (
	"encoding/binary"
	"math/bits"
)

// Fields part at runs of blanks, as in awk. Every control character counts as one.
func isBlank(c byte) bool { return c <= ' ' }

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// above sets the top bit of each byte of word that exceeds limit, which is under 128.
func above(word, limit uint64) uint64 {
	return (word&^topBits + (0x7f-limit)*eachByte | word) & topBits
}

// FieldStart returns the offset of field n, counted from 1, in a line that ends
// in a line feed. If there is no such field, it returns that of the line feed.
func FieldStart(line []byte, n int) int {
	var before uint64
	for at := 0; at < len(line); at += 8 {
		filled := above(wordAt(line, at), ' ')
		starts := filled &^ (filled<<8 | before)
		if count := bits.OnesCount64(starts); count < n {
			n, before = n-count, filled>>56
			continue
		}
		for range n - 1 {
			starts &= starts - 1
		}
		return min(at+bits.TrailingZeros64(starts)/8, len(line)-1)
	}
	return len(line) - 1
}

// Field returns field n of a line that ends in a line feed, or nothing.
func Field(line []byte, n int) []byte {
	start := 0
	if n > 1 || isBlank(line[0]) {
		start = FieldStart(line, n)
	}
	return UpToBlank(line[start:])
}

// UpToBlank returns what comes before the first blank of a text that has one.
func UpToBlank(text []byte) []byte {
	for at := 0; ; at += 8 {
		if blanks := above(wordAt(text, at), ' ') ^ topBits; blanks != 0 {
			return text[:at+bits.TrailingZeros64(blanks)/8]
		}
	}
}

// Shorten rewrites the start of a line in place, dropping all that cannot
// affect which address field n holds, however the line goes on.
func Shorten(open []byte, n int) []byte {
	kept := open[:0]
	fields, length := 0, 0
	for _, c := range open {
		if !isBlank(c) {
			if length++; length == 1 || fields == n-1 && length <= MaxField+1 {
				kept = append(kept, c)
			}
		} else if length > 0 {
			kept = append(kept, ' ')
			if fields, length = fields+1, 0; fields == n {
				break
			}
		}
	}
	return kept
}
