package datagen

import "math/bits"

// Rand is a SplitMix64 generator. Seeding one costs a few multiplications, so
// every row has its own, and no row depends on which worker made the one before.
type Rand struct{ state uint64 }

// NewRand returns the generator for one numbered thing, such as a row or a key.
func NewRand(seed, number uint64) Rand {
	return Rand{Mix(Mix(seed+golden) + number)}
}

const golden = 0x9e3779b97f4a7c15

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += golden
	return Mix(r.state)
}

// N returns a number from 0 to n-1.
func (r *Rand) N(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Mix scrambles x. Different numbers never give the same result.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
