//go:build (amd64 || arm64) && !purego

package address

import "sync"

// A layout is one way that the lengths of four octets can fall.
type layout = struct {
	shuffle [16]byte  // moves each octet's digits to the hundreds, tens and ones of its lane
	least   [4]uint32 // the smallest octet of each length
	ends    [8]uint32 // the first has a bit for the byte after each octet; the rest pad to a cache line
}

// Times layoutHash, the ends of the 81 layouts all differ in their top byte.
const layoutHash uint32 = 0x56af0e45

var layouts = sync.OnceValue(func() *[256]layout {
	var table [256]layout
	for lengths := range 81 {
		var l layout
		at := 0
		for octet := range 4 {
			digits := lengths%3 + 1
			lengths /= 3
			const zero = 0x80 // what a shuffle takes to clear a byte
			lane := l.shuffle[4*octet:][:4]
			copy(lane, []byte{zero, zero, zero, zero})
			for i := range digits {
				lane[3-digits+i] = byte(at + i)
			}
			l.least[octet] = leastOctet[digits]
			l.ends[0] |= 1 << (at + digits)
			at += digits + 1
		}
		table[l.ends[0]*layoutHash>>24] = l
	}
	return &table
})
