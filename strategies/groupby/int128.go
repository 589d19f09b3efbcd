package groupby

import (
	"encoding/binary"
	"math/big"
	"math/bits"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// An int128 fits if it needs no more than 127 bits, so that the sum of two never wraps around.
type int128 struct {
	high int64
	low  uint64
}

func int128Of(n int64) int128 { return int128{n >> 63, uint64(n)} }

func (a int128) fits() bool { return uint64(a.high+1<<62) < 1<<63 }

func (a int128) less(b int128) bool { return a.high < b.high || a.high == b.high && a.low < b.low }

func (a int128) plus(b int128) int128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	return int128{a.high + b.high + int64(carry), low}
}

// negatedIf has no branch, since a column's signs may be random. The mask is all ones or zero.
func (a int128) negatedIf(mask int64) int128 {
	return int128{a.high ^ mask, a.low ^ uint64(mask)}.plus(int128{low: uint64(mask) & 1})
}

// shifted multiplies by ten so many times, and reports whether the product fits.
func (a int128) shifted(places int) (_ int128, fits bool) {
	sign := a.high >> 63
	for a = a.negatedIf(sign); places > 0; places -= vector.FixedDigits {
		factor := uint64(vector.PowersOfTen[min(places, vector.FixedDigits)])
		carry, low := bits.Mul64(a.low, factor)
		beyond, high := bits.Mul64(uint64(a.high), factor)
		high, carry = bits.Add64(high, carry, 0)
		if beyond|carry|high>>62 != 0 {
			return a, false
		}
		a = int128{int64(high), low}
	}
	return a.negatedIf(sign), true
}

// store sets to, and overwrites scratch.
func (a int128) store(to, scratch *big.Int) {
	to.Add(to.Lsh(to.SetInt64(a.high), 64), scratch.SetUint64(a.low))
}

func (a int128) encode(dst []byte) []byte {
	return binary.LittleEndian.AppendUint64(binary.AppendVarint(dst, a.high), a.low)
}

func cutInt128(data []byte) (_ int128, rest []byte) {
	high, data := cutVarint(data)
	return int128{high, binary.LittleEndian.Uint64(data)}, data[8:]
}
