//go:build !purego

// parse=simd: an IPv4 address fits one vector, and its dots can lie in only 81
// ways. Their mask looks up a shuffle that lines the digits up, and two multiplies
// make all four octets. The eight groups of an IPv6 address get a lane each. It
// costs assembly, and falls back to swar without AVX2.

package address

import (
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// SIMD returns the fastest parser that this processor can run.
func SIMD() Parser {
	kernels := vector.Best()
	if kernels.Tier < vector.TierAVX2 {
		return SWAR()
	}
	table := layouts()
	quads := func(text []byte, starts, numbers, others []uint32) int {
		return quadsAVX2(text, starts, numbers, others, table[:], layoutHash)
	}
	return Parser{kernels, quads, parseBareSIMD}
}
