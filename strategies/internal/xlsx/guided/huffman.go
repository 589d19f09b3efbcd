package guided

import (
	"math/bits"
	"slices"
)

const maxCodeBits = 15

// code is a string of bits, first bit lowest.
type code struct {
	bits, size uint32
}

// followedBy returns c with the low size bits of extra after it.
func (c code) followedBy(extra, size uint32) code {
	return code{c.bits | extra&(1<<size-1)<<c.size, c.size + size}
}

// buildCodes fills codes with the canonical Huffman code for counts, which it may change.
func buildCodes(codes []code, counts []uint32) {
	// Some decoders refuse a code of fewer than two symbols.
	counts[0], counts[1] = max(counts[0], 1), max(counts[1], 1)
	for setSizes(codes, counts) > maxCodeBits {
		// Flatter counts make a shallower tree.
		for symbol, n := range counts {
			counts[symbol] = n - n/2
		}
	}

	var perSize, next [maxCodeBits + 1]uint32
	for _, c := range codes {
		perSize[c.size]++
	}
	for size := 2; size <= maxCodeBits; size++ {
		next[size] = (next[size-1] + perSize[size-1]) << 1
	}
	for symbol, c := range codes {
		codes[symbol].bits = bits.Reverse32(next[c.size]) >> (32 - c.size)
		next[c.size]++
	}
}

// setSizes gives each symbol in use its depth in the Huffman tree, and returns the greatest.
func setSizes(codes []code, counts []uint32) (deepest uint32) {
	const symbolBits = 16
	leaves := make([]uint64, 0, literalSymbols)
	for symbol, n := range counts {
		if n > 0 {
			leaves = append(leaves, uint64(n)<<symbolBits|uint64(symbol))
		}
	}
	slices.Sort(leaves)

	// Branches are made in order of weight, so the lightest node heads either the leaves or the branches.
	var nodes [2 * literalSymbols]struct {
		weight        uint64
		parent, depth uint32
	}
	for i, leaf := range leaves {
		nodes[i].weight = leaf >> symbolBits
	}
	leaf, branch, root := 0, len(leaves), 2*len(leaves)-2
	for parent := len(leaves); parent <= root; parent++ {
		for range 2 {
			lightest := &branch
			if leaf < len(leaves) && (branch == parent || nodes[leaf].weight <= nodes[branch].weight) {
				lightest = &leaf
			}
			nodes[parent].weight += nodes[*lightest].weight
			nodes[*lightest].parent = uint32(parent)
			*lightest++
		}
	}
	for i := root - 1; i >= 0; i-- {
		nodes[i].depth = nodes[nodes[i].parent].depth + 1
	}
	for i, leaf := range leaves {
		codes[uint16(leaf)].size = nodes[i].depth
		deepest = max(deepest, nodes[i].depth)
	}
	return deepest
}
