package vector

import (
	"bytes"
	"math/bits"
)

//go:generate go run -C asm ./logs -out ../logs_amd64.s -stubs ../logs_stubs_amd64.go -pkg vector

// A ByteSet is a few ASCII characters, each at the index of its low four bits, so that one shuffle tests for all.
type ByteSet [16]byte

// NewByteSet returns the set of chars, which must differ in their low four bits.
func NewByteSet(chars string) *ByteSet {
	var set ByteSet
	for i := range set {
		set[i] = byte(i ^ 1) // equal to no byte that looks it up
	}
	for _, c := range []byte(chars) {
		set[c&15] = c
	}
	return &set
}

// FindAll returns the offset that follows each byte of text that is in set, in the
// array of offsets. That needs room for twice [Width] more than there are.
func (k Kernels) FindAll(text []byte, set *ByteSet, offsets []uint32) []uint32 {
	_ = text[:len(text)+Width]
	return within(offsets[:k.findAll(text, set, offsets[:cap(offsets)])], len(text))
}

// Initials holds the characters that JSON keys may start with. The low four bits of one pick
// a byte, and the next three a bit in that. So a character also stands for its twin above ASCII.
type Initials [16]byte

// Add puts a character in the set.
func (in *Initials) Add(c byte) { in[c&15] |= 1 << (c >> 4 & 7) }

func (in *Initials) has(c byte) bool { return in[c&15]>>(c>>4&7)&1 != 0 }

// JSONTokens finds what a reader of JSON lines must look at: line feeds, backslashes, braces outside
// strings, and opening quotes before one of the initials.
// It stops at a line feed inside a string. It returns offsets as [Kernels.FindAll] does.
func (k Kernels) JSONTokens(text []byte, initials *Initials, offsets []uint32) []uint32 {
	_ = text[:len(text)+Width]
	return within(offsets[:k.jsonTokens(text, initials, offsets[:cap(offsets)])], len(text))
}

// within drops the offsets that a kernel found past the end of its text.
func within(offsets []uint32, length int) []uint32 {
	for len(offsets) > 0 && int(offsets[len(offsets)-1]) > length {
		offsets = offsets[:len(offsets)-1]
	}
	return offsets
}

func findAllPortable(text []byte, set *ByteSet, offsets []uint32) (count int) {
	chars := make([]byte, 0, len(set))
	for i, c := range set {
		if int(c&15) == i {
			chars = append(chars, c)
		}
	}
	// The standard library has a vector search for one byte on most processors.
	for at := 0; len(chars) == 1; count++ {
		i := bytes.IndexByte(text[at:], chars[0])
		if i < 0 {
			return count
		}
		at += i + 1
		offsets[count] = uint32(at)
	}
	for at := 0; at < len(text); at += Width {
		var found uint64
		for _, c := range chars {
			found |= match((*[Width]byte)(text[at:at+Width]), c)
		}
		for ; found != 0; found &= found - 1 {
			offsets[count] = uint32(at + bits.TrailingZeros64(found) + 1)
			count++
		}
	}
	return count
}

func jsonTokensPortable(text []byte, initials *Initials, offsets []uint32) (count int) {
	// What the previous 64 bytes leave for the next: all ones inside a string, and a bit if the first byte is escaped.
	var inside, firstEscaped uint64
	for at := 0; at < len(text); at += Width {
		word := (*[Width]byte)(text[at : at+Width])
		backslashes, lineFeeds := match(word, '\\'), match(word, '\n')
		var escaped uint64
		escaped, firstEscaped = escapedBytes(backslashes, firstEscaped)
		quotes := match(word, '"') &^ escaped
		quoted := prefixXor(quotes) ^ inside
		inside = -(quoted >> 63)

		tokens := (match(word, '{')|match(word, '}'))&^quoted | lineFeeds | backslashes | quotes&quoted
		broken := lineFeeds & quoted
		for tokens &= (broken - 1) &^ broken; tokens != 0; tokens &= tokens - 1 {
			i := bits.TrailingZeros64(tokens)
			if offsets[count] = uint32(at + i + 1); word[i] != '"' || initials.has(text[:at+Width+1][at+i+1]) {
				count++
			}
		}
		if broken != 0 {
			break
		}
	}
	return count
}

// escapedBytes marks the bytes that follow an odd number of backslashes. Subtracting a run of
// backslashes from alternating bits flips these, or not, as the run starts at an even or odd bit.
func escapedBytes(backslashes, firstEscaped uint64) (escaped, nextEscaped uint64) {
	const odd = 0xaaaaaaaaaaaaaaaa
	free := backslashes &^ firstEscaped
	escapesAndEnds := ((free<<1 | odd) - free) ^ odd
	return escapesAndEnds ^ (backslashes | firstEscaped), escapesAndEnds & backslashes >> 63
}
