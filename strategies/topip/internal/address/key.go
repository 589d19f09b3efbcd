package address

import (
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// Key is an address as it is counted: IPv4 takes a quarter of the room of IPv6.
//
// The functions over keys test their size, not their type. The compiler settles
// that test and inlines what is left, which it does for no method or type switch.
type Key interface{ uint32 | Addr }

// A Tally is a key and its count.
type Tally[K Key] struct {
	Key   K
	Count uint64
}

// Of returns the address that a key stands for.
func Of[K Key](key K) Addr {
	if unsafe.Sizeof(key) == 4 {
		return From4(*(*uint32)(unsafe.Pointer(&key)))
	}
	return *(*Addr)(unsafe.Pointer(&key))
}

// A Seed picks a hash function. Whoever is in a log chose their own addresses,
// so a fixed one could be made to collide.
type Seed struct{ hi, lo uint64 }

// NewSeed returns a random seed.
func NewSeed() Seed { return Seed{rand.Uint64(), rand.Uint64()} }

// Hash scrambles a key. The high bits of the result are the best.
func Hash[K Key](key K, seed Seed) uint64 {
	hi, lo := seed.hi, seed.lo
	if unsafe.Sizeof(key) == 4 {
		lo ^= uint64(*(*uint32)(unsafe.Pointer(&key)))
	} else {
		hi ^= (*Addr)(unsafe.Pointer(&key)).Hi
		lo ^= (*Addr)(unsafe.Pointer(&key)).Lo
	}
	hi, lo = bits.Mul64(hi, lo)
	return (hi ^ lo) * 0x9e3779b97f4a7c15
}

// Same returns 1 if two keys are equal and 0 if not, without a branch.
func Same[K Key](a, b K) int {
	var differing uint64
	if unsafe.Sizeof(a) == 4 {
		differing = uint64(*(*uint32)(unsafe.Pointer(&a)) ^ *(*uint32)(unsafe.Pointer(&b)))
	} else {
		x, y := (*Addr)(unsafe.Pointer(&a)), (*Addr)(unsafe.Pointer(&b))
		differing = (x.Hi ^ y.Hi) | (x.Lo ^ y.Lo)
	}
	if differing == 0 {
		return 1
	}
	return 0
}
