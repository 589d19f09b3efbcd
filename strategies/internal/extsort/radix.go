package extsort

import (
	"bytes"
	"math/bits"
	"slices"
)

const (
	// fewEntries is where insertion overtakes another pass of the radix sort.
	fewEntries = 40
	// deepest bounds the recursion on keys that share a long start.
	deepest = 16 * prefixLength
)

// sortEntries sorts entries whose keys agree in their first depth bytes, and
// whose prefixes start there. Spare is as long as entries.
func sortEntries(rows []byte, entries, spare []entry, depth int) {
	sortPrefixes(entries, spare)
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && entries[n].prefix == entries[0].prefix {
			n++
		}
		if n > 1 && !entries[0].prefix.whole() {
			breakTie(rows, entries[:n], spare[:n], depth+prefixLength)
		}
		entries = entries[n:]
	}
}

func breakTie(rows []byte, entries, spare []entry, depth int) {
	if depth > deepest {
		slices.SortFunc(entries, func(a, b entry) int {
			return bytes.Compare(keyOf(rows[a.at:])[depth:], keyOf(rows[b.at:])[depth:])
		})
		return
	}
	for some := range slices.Chunk(entries, prefetchRows) {
		prefetch(rows, some)
		for i, e := range some {
			some[i].prefix = prefixOf(keyOf(rows[e.at:])[depth:])
		}
	}
	sortEntries(rows, entries, spare, depth)
}

// sortPrefixes is a radix sort from the most significant end. Each pass starts
// at the first bit in which the prefixes differ.
func sortPrefixes(entries, spare []entry) {
	if len(entries) <= fewEntries {
		insertionSort(entries)
		return
	}
	var differing prefix
	for _, e := range entries {
		differing |= e.prefix ^ entries[0].prefix
	}
	if differing == 0 {
		return
	}
	shift := uint(max(bits.Len64(uint64(differing))-8, 0)) & 63
	var next [256]uint32
	for _, e := range entries {
		next[byte(e.prefix>>shift)]++
	}
	var start uint32
	for digit, count := range next {
		next[digit] = start
		start += count
	}
	for _, e := range entries {
		digit := byte(e.prefix >> shift)
		spare[next[digit]] = e
		next[digit]++
	}
	copy(entries, spare)
	start = 0
	for _, end := range next {
		if end-start > 1 {
			sortPrefixes(entries[start:end], spare[start:end])
		}
		start = end
	}
}

func insertionSort(entries []entry) {
	for i, e := range entries {
		for ; i > 0 && entries[i-1].prefix > e.prefix; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
}
