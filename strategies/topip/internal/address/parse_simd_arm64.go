//go:build !purego

// parse=simd on arm64: IPv4 addresses are read as on x86, by a shuffle
// that the places of their dots look up. IPv6 addresses are read as by swar.

package address

import "github.com/bulkbench/bulkbench/strategies/internal/vector"

// SIMD returns the fastest parser that this processor can run.
func SIMD() Parser {
	kernels := vector.Best()
	if kernels.Tier != vector.TierNEON {
		return SWAR()
	}
	table := layouts()
	quads := func(text []byte, starts, numbers, others []uint32) int {
		return quadsNEON(text, starts, numbers, others, table, layoutHash)
	}
	return Parser{kernels, quads, parseBare}
}

//go:noescape
func quadsNEON(text []byte, starts, numbers, others []uint32, table *[256]layout, hash uint32) (found int)
