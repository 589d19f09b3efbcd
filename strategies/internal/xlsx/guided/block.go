package guided

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// The alphabets of RFC 1951, section 3.2.5.
const (
	endOfBlock      = 256
	literalSymbols  = 286
	distanceSymbols = 30
)

// alphabets holds one block's Huffman codes.
type alphabets struct {
	literals  [literalSymbols]code
	distances [distanceSymbols]code
	table     [tableSize]entry
}

// entry is how to write a token: the size of its code, and above that the code, where a token has its own bits.
type entry uint32

// with returns the bits to write for t.
func (e entry) with(t token) uint64 { return uint64((uint32(e) | uint32(t)) / tableSize) }

// appendBlock writes tokens as one block with its own Huffman codes.
func appendBlock(dst []byte, tokens []token) []byte {
	const headerBytes, tokenBytes = 256, 3
	var codes alphabets
	codes.fit(tokens)
	dst = slices.Grow(dst, headerBytes+len(tokens)*tokenBytes)
	out := dst[:cap(dst)]

	w := codes.writeHeader(out, cursor{at: len(dst)})
	w = codes.writeTokens(out, w, tokens)
	w = w.write(out, codes.literals[endOfBlock])

	// An empty stored block brings the stream to a byte boundary.
	w = w.write(out, code{0, 3})
	w = w.write(out, code{0, -w.size % 8})
	return append(out[:w.at], 0, 0, 0xFF, 0xFF)
}

// writeTokens is kept apart so that its loop has the registers to itself.
//
//go:noinline
func (a *alphabets) writeTokens(out []byte, w cursor, tokens []token) cursor {
	// Only a length takes more than 15 bits, at most 20, so three tokens fit beside the seven that may be pending.
	for i := 2; i < len(tokens); i += 3 {
		x, y, z := tokens[i-2], tokens[i-1], tokens[i]
		first, second, third := a.table[x.index()], a.table[y.index()], a.table[z.index()]
		bits := first.with(x) | (second.with(y)|third.with(z)<<(second%64))<<(first%64)
		w = w.writeBits(out, bits, uint32(first+second+third)%64)
	}
	for _, t := range tokens[len(tokens)-len(tokens)%3:] {
		e := a.table[t.index()]
		w = w.writeBits(out, e.with(t), uint32(e%64))
	}
	return w
}

// estimate counts the tokens or, if there are many, a sample. It then gives every token a count.
func estimate(tokens []token) (counts [tableSize]uint32) {
	const stretch, oneIn = 512, 8
	stride, weight := stretch, uint32(1)
	if len(tokens) > 8*oneIn*stretch {
		stride, weight = oneIn*stretch, oneIn
		for i := range counts {
			counts[i] = 1
		}
	}
	for part := range slices.Chunk(tokens, stride) {
		for _, t := range part[:min(stretch, len(part))] {
			counts[t.index()] += weight
		}
	}
	return counts
}

// fit builds codes that suit the tokens.
func (a *alphabets) fit(tokens []token) {
	counts := estimate(tokens)
	var literalCounts [literalSymbols]uint32
	copy(literalCounts[:], counts[:firstLength])
	literalCounts[endOfBlock] = 1
	for length := uint32(minMatch); length <= maxMatch; length++ {
		symbol, _ := lengthSymbol(length)
		literalCounts[symbol] += counts[firstLength+length]
	}
	distanceCounts := [distanceSymbols]uint32(counts[firstDistance:])
	buildCodes(a.literals[:], literalCounts[:])
	buildCodes(a.distances[:], distanceCounts[:])

	set := func(index uint32, c code) { a.table[index] = entry(c.bits*tableSize + c.size) }
	for b := range uint32(firstLength) {
		set(b, a.literals[b])
	}
	for length := uint32(minMatch); length <= maxMatch; length++ {
		symbol, extraBits := lengthSymbol(length)
		set(firstLength+length, a.literals[symbol].followedBy(length-3, extraBits))
	}
	for symbol := range uint32(distanceSymbols) {
		set(firstDistance+symbol, a.distances[symbol])
	}
	for size := range uint32(maxExtraBits + 1) {
		set(firstExtra+size, code{0, size})
	}
}

// writeHeader describes the codes, spending a flat four bits on each symbol's size.
func (a *alphabets) writeHeader(out []byte, w cursor) cursor {
	const notFinal, dynamic, sizeSymbols, repeatSymbols = 0, 2, 19, 3
	w = w.write(out, code{notFinal, 1}.followedBy(dynamic, 2).
		followedBy(literalSymbols-257, 5).followedBy(distanceSymbols-1, 5).followedBy(sizeSymbols-4, 4))
	w = w.write(out, code{0, 3 * repeatSymbols})
	for range sizeSymbols - repeatSymbols {
		w = w.write(out, code{4, 3})
	}
	for _, alphabet := range [][]code{a.literals[:], a.distances[:]} {
		for _, c := range alphabet {
			w = w.write(out, code{bits.Reverse32(c.size) >> 28, 4})
		}
	}
	return w
}

func lengthSymbol(length uint32) (symbol, extraBits uint32) {
	n := length - 3
	extraBits = uint32(bits.Len32(n|4)) - 3
	return endOfBlock + 1 + 4*extraBits + n>>extraBits, extraBits
}

// cursor is a place in a stream of bits. It is passed by value so that it stays in registers.
type cursor struct {
	at      int
	pending uint64
	size    uint32
}

func (w cursor) write(out []byte, c code) cursor { return w.writeBits(out, uint64(c.bits), c.size) }

// writeBits moves past the bytes that are whole. It always stores eight, to spare a branch.
func (w cursor) writeBits(out []byte, bits uint64, size uint32) cursor {
	pending, size := w.pending|bits<<(w.size%8), w.size+size
	binary.LittleEndian.PutUint64(out[w.at:w.at+8], pending)
	return cursor{w.at + int(size/8), pending >> (size & 56), size % 8}
}
