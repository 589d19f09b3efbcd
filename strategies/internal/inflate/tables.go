package inflate

// A table is indexed by this many bits of input. A longer codeword is rare, or it would be shorter.
const symbolTableBits, distanceTableBits = 11, 10

// tables let the fast loop decode a codeword with one load. The assembly relies on their layout.
type tables struct {
	steps [1 << symbolTableBits]step
	// The table proper starts at index distanceTableBits. Entry 0 stays zero, for the steps that have no match.
	distances [distanceTableBits + 1<<distanceTableBits]distanceEntry
}

// A step is what one or two codewords stand for: a literal, a match's length, or a literal
// and then either. Its fields are such that the sum of two steps does both.
type step uint64

// The fields of a step, by their lowest bit. The lowest byte is the number of bits that it uses in all.
const (
	stepCodeBits     = 8  // how many of those come before the length's extra bits
	stepLiteralCount = 16 // 0, 1 or 2
	stepDistanceBits = 24 // distanceTableBits if a match follows, or else 0
	stepLiterals     = 32 // two bytes
	stepLengthBase   = 48 // 0 without a match

	// unusualStep stops the fast loop: the end of the block, a long codeword or an invalid one.
	unusualStep step = 0xffff << stepLengthBase
)

// A distanceEntry has the same two lowest bytes as a step, and then the base. Zero stops the fast loop.
type distanceEntry uint32

const distanceBase = 16

// bitCounts returns the two lowest bytes of an entry.
func bitCounts(codeBits int, extraBits uint8) uint32 {
	return uint32(codeBits) + uint32(extraBits) + uint32(codeBits)<<stepCodeBits
}

// stepOf returns the step of a codeword that follows so many literals.
func stepOf(symbol uint16, codeBits, literals int) step {
	switch {
	case symbol < endOfBlock:
		return step(bitCounts(codeBits, 0)) | 1<<stepLiteralCount | step(symbol)<<(stepLiterals+8*literals)
	case symbol == endOfBlock || symbol >= firstLength+lengthSymbols:
		return unusualStep
	}
	r := lengthRanges[symbol-firstLength]
	return step(bitCounts(codeBits, r.extraBits)) | distanceTableBits<<stepDistanceBits | step(r.base)<<stepLengthBase
}

// build grows each table a bit at a time. Doubling it repeats the entries of the
// shorter codewords for both values of the new bit, so each entry is made only once.
func (t *tables) build(symbols, distances *huffman) {
	t.steps[0] = unusualStep
	for n := 1; n <= symbolTableBits; n++ {
		copy(t.steps[1<<(n-1):], t.steps[:1<<(n-1)])
		for _, word := range symbols.ofLength(n) {
			t.steps[word.bits] = stepOf(word.symbol, n, 0)
		}
		for first := 1; first < n; first++ {
			t.addPairs(symbols, first, n-first)
		}
	}

	table := t.distances[distanceTableBits:]
	table[0] = 0
	for n := 1; n <= distanceTableBits; n++ {
		copy(table[1<<(n-1):], table[:1<<(n-1)])
		for _, word := range distances.ofLength(n) {
			if word.symbol < distanceSymbols {
				r := distanceRanges[word.symbol]
				table[word.bits] = distanceEntry(bitCounts(n, r.extraBits) | uint32(r.base)<<distanceBase)
			}
		}
	}
}

// addPairs enters every literal of firstBits together with every codeword of secondBits.
func (t *tables) addPairs(symbols *huffman, firstBits, secondBits int) {
	firsts := symbols.ofLength(firstBits)
	if len(firsts) == 0 {
		return
	}
	for _, second := range symbols.ofLength(secondBits) {
		then := stepOf(second.symbol, secondBits, 1)
		for _, first := range firsts {
			if first.symbol >= endOfBlock || then == unusualStep {
				break
			}
			t.steps[first.bits|second.bits<<firstBits] = stepOf(first.symbol, firstBits, 0) + then
		}
	}
}
