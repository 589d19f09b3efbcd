package counter

import (
	"math/bits"
	"math/rand/v2"
	"unsafe"
)

// Key is what can be counted: a number of 32 or of 128 bits.
//
// The functions over keys test their size, not their type. The compiler settles
// that test and inlines what is left, which it does for no method or type switch.
type Key interface {
	~uint32 | ~struct{ Hi, Lo uint64 }
}

type wideKey struct{ Hi, Lo uint64 }

// A Tally is a key and its count.
type Tally[K Key] struct {
	Key   K
	Count uint64
}

// A Seed picks a hash function. Strangers may have chosen the keys, so a fixed one could be made to collide.
type Seed struct{ hi, lo uint64 }

// NewSeed returns a random seed.
func NewSeed() Seed { return Seed{rand.Uint64(), rand.Uint64()} }

// Hash scrambles a key. The high bits of the result are the best.
func Hash[K Key](key K, seed Seed) uint64 {
	hi, lo := seed.hi, seed.lo
	if unsafe.Sizeof(key) == 4 {
		lo ^= uint64(*(*uint32)(unsafe.Pointer(&key)))
	} else {
		hi ^= (*wideKey)(unsafe.Pointer(&key)).Hi
		lo ^= (*wideKey)(unsafe.Pointer(&key)).Lo
	}
	hi, lo = bits.Mul64(hi, lo)
	return (hi ^ lo) * 0x9e3779b97f4a7c15
}

// same returns 1 if two keys are equal and 0 if not, without a branch.
func same[K Key](a, b K) int {
	var differing uint64
	if unsafe.Sizeof(a) == 4 {
		differing = uint64(*(*uint32)(unsafe.Pointer(&a)) ^ *(*uint32)(unsafe.Pointer(&b)))
	} else {
		x, y := (*wideKey)(unsafe.Pointer(&a)), (*wideKey)(unsafe.Pointer(&b))
		differing = (x.Hi ^ y.Hi) | (x.Lo ^ y.Lo)
	}
	if differing == 0 {
		return 1
	}
	return 0
}

func sizeOf[K Key]() int { return int(unsafe.Sizeof(*new(K))) }
