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

// entry is how to write a token. Multiplying by scale puts its extra bits after its code.
type entry struct {
	bits        uint32
	scale, size uint16
}

// appendBlock writes tokens as one block with its own Huffman codes.
func appendBlock(dst []byte, tokens []token) []byte {
	const headerBytes, tokenBytes = 256, 4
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
	// A token takes 28 bits at most, so two fit beside the seven that may be pending.
	for i := 1; i < len(tokens); i += 2 {
		first, second := a.code(tokens[i-1]), a.code(tokens[i])
		w = w.writeBits(out, uint64(first.bits)|uint64(second.bits)<<(first.size%64), first.size+second.size)
	}
	if len(tokens)%2 == 1 {
		w = w.write(out, a.code(tokens[len(tokens)-1]))
	}
	return w
}

func (a *alphabets) code(t token) code {
	e := &a.table[t.index()]
	return code{e.bits + t.extra()*uint32(e.scale), uint32(e.size)}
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

	set := func(index uint32, c code, extraBits uint32) {
		a.table[index] = entry{c.bits, 1 << c.size, uint16(c.size + extraBits)}
	}
	for b := range uint32(firstLength) {
		set(b, a.literals[b], 0)
	}
	for length := uint32(minMatch); length <= maxMatch; length++ {
		symbol, extraBits := lengthSymbol(length)
		set(firstLength+length, a.literals[symbol].followedBy(length-3, extraBits), 0)
	}
	for symbol := range uint32(distanceSymbols) {
		set(firstDistance+symbol, a.distances[symbol], max(symbol/2, 1)-1)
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
