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
	lengths   [maxMatch + 1]code // with their extra bits
}

// appendBlock writes steps, and the text after them, as one block with its own Huffman codes.
func appendBlock(dst, text []byte, steps []step) []byte {
	var codes alphabets
	literals := codes.fit(text, steps)
	const headerBytes, literalBytes, stepBytes = 256, 2, 6
	dst = slices.Grow(dst, headerBytes+literals*literalBytes+len(steps)*stepBytes)
	out := dst[:cap(dst)]

	w := codes.writeHeader(out, cursor{at: len(dst)})
	for _, s := range steps {
		for _, b := range text[:s.literals] {
			w = w.write(out, codes.literals[b])
		}
		text = text[s.literals+uint32(s.length):]
		symbol, extra := distanceSymbol(s.distance)
		w = w.add(codes.lengths[s.length])
		w = w.write(out, codes.distances[symbol].followedBy(uint32(s.distance-1), extra))
	}
	for _, b := range text {
		w = w.write(out, codes.literals[b])
	}
	w = w.write(out, codes.literals[endOfBlock])

	// An empty stored block brings the stream to a byte boundary.
	w = w.write(out, code{0, 3})
	w = w.write(out, code{0, -w.size % 8})
	return append(out[:w.at], 0, 0, 0xFF, 0xFF)
}

// fit builds the best codes for a block, and returns how many literals it has.
func (a *alphabets) fit(text []byte, steps []step) (literals int) {
	var (
		literalCounts  [literalSymbols]uint32
		distanceCounts [distanceSymbols]uint32
		lengthCounts   [maxMatch + 1]uint32
	)
	literals = len(text)
	for _, s := range steps {
		for _, b := range text[:s.literals] {
			literalCounts[b]++
		}
		text = text[s.literals+uint32(s.length):]
		literals -= int(s.length)
		symbol, _ := distanceSymbol(s.distance)
		distanceCounts[symbol]++
		lengthCounts[s.length]++
	}
	for _, b := range text {
		literalCounts[b]++
	}
	literalCounts[endOfBlock]++
	for length := uint32(minMatch); length <= maxMatch; length++ {
		symbol, _ := lengthSymbol(length)
		literalCounts[symbol] += lengthCounts[length]
	}

	buildCodes(a.literals[:], literalCounts[:])
	buildCodes(a.distances[:], distanceCounts[:])
	for length := uint32(minMatch); length <= maxMatch; length++ {
		symbol, extra := lengthSymbol(length)
		a.lengths[length] = a.literals[symbol].followedBy(length-3, extra)
	}
	return literals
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

func distanceSymbol(distance uint16) (symbol, extraBits uint32) {
	n := uint32(distance) - 1
	extraBits = uint32(bits.Len32(n|2)) - 2
	return 2*extraBits + n>>(extraBits&31), extraBits
}

// cursor is a place in a stream of bits. It is passed by value so that it stays in registers.
type cursor struct {
	at      int
	pending uint64
	size    uint32
}

func (w cursor) add(c code) cursor {
	return cursor{w.at, w.pending | uint64(c.bits)<<(w.size&63), w.size + c.size}
}

// write adds c and moves past the bytes that are whole. It always stores eight, to spare a branch.
func (w cursor) write(out []byte, c code) cursor {
	pending, size := w.pending|uint64(c.bits)<<(w.size&63), w.size+c.size
	binary.LittleEndian.PutUint64(out[w.at:w.at+8], pending)
	return cursor{w.at + int(size/8), pending >> (size & 56), size % 8}
}
