package inflate

import "math/bits"

const (
	maxCodeBits = 15
	// maxSymbols is the size of the largest alphabet: the literals, the end of a block, and the lengths.
	maxSymbols = 288
	// noSymbol is in no alphabet.
	noSymbol = maxSymbols
)

// A huffman is a canonical prefix code: codewords count upwards, by length and then by symbol.
type huffman struct {
	// words is in that order, and those of n bits start at starts[n].
	words  [maxSymbols]codeword
	starts [maxCodeBits + 2]uint16
}

type codeword struct {
	symbol uint16
	// bits is as the stream has it, with the first bit lowest.
	bits uint16
}

func (h *huffman) ofLength(n int) []codeword { return h.words[h.starts[n]:h.starts[n+1]] }

// build makes the code in which each symbol has the given length, or none for zero.
// The codewords must cover all sequences of bits, unless there is none or a single one of one bit.
func (h *huffman) build(lengths []uint8) (ok bool) {
	var counts, places, next [maxCodeBits + 1]uint16
	for _, n := range lengths {
		if n > 0 {
			counts[n]++
		}
	}
	covered := 0
	for n := 1; n <= maxCodeBits; n++ {
		places[n], next[n] = h.starts[n], uint16(2*covered)
		h.starts[n+1] = h.starts[n] + counts[n]
		covered = 2*covered + int(counts[n])
	}
	if total := h.starts[maxCodeBits+1]; covered != 1<<maxCodeBits && (total > 1 || total != counts[1]) {
		return false
	}
	for symbol, n := range lengths {
		if n > 0 {
			h.words[places[n]] = codeword{uint16(symbol), bits.Reverse16(next[n]) >> (16 - n)}
			places[n]++
			next[n]++
		}
	}
	return true
}

// read decodes one symbol a bit at a time, or returns [noSymbol].
func (h *huffman) read(in *bitReader) int {
	// rank is the place of the bits so far among the codewords of their length.
	next, rank := in.peek(), 0
	for n := 1; n <= maxCodeBits; n++ {
		rank, next = 2*rank+int(next&1), next>>1
		count := int(h.starts[n+1] - h.starts[n])
		if rank < count {
			in.position += n
			return int(h.words[int(h.starts[n])+rank].symbol)
		}
		rank -= count
	}
	return noSymbol
}
