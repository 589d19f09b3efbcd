//go:build !purego

package vector

import (
	"math"
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Supported returns the kernels of every tier that this processor can run, the best last.
func Supported() []Kernels {
	k := Portable()
	if !cpu.ARM64.HasASIMD {
		return []Kernels{k}
	}
	k.Tier, k.survey, k.classify, k.pick = TierNEON, surveyNEON, classifyNEON, pickNEON
	k.decimals, k.fixed, k.match = decimalsNEON, fixedNEON, matchNEON
	if cpu.ARM64.HasAES { // Some small boards lack it.
		k.hash = func(fields Fields, seed *Seed, hashes []uint32) {
			hashNEON(fields.Data, fields.Bounds, fields.Stride, &seed.words, hashes)
		}
	}
	return []Kernels{Portable(), k}
}

// shortNumbersNEON packs a number as its digits, its sign, and how many digits follow the point.
const (
	mantissaShift = 8
	negativeBit   = 0x80
	fractionBits  = 0x07
)

func fixedNEON(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool) {
	const mostDigits = 8
	shortNumbersNEON(data, bounds, stride, point, values)
	all = true
	for row, packed := range values {
		zeros := uint(scale - int(packed&fractionBits))
		if packed == NotFixed || zeros > FixedDigits-mostDigits {
			values[row], all = NotFixed, false
			continue
		}
		value := packed >> mantissaShift * PowersOfTen[zeros]
		if packed&negativeBit != 0 {
			value = -value
		}
		values[row] = value
	}
	return all
}

func decimalsNEON(fields Fields, point byte, values []float64) (all bool) {
	n := len(values) &^ 1
	all = decimalsPortable(fields.From(n), point, values[n:])
	if n == 0 {
		return all
	}
	numbers := unsafe.Slice((*int64)(unsafe.Pointer(&values[0])), n) // Each is read before its place is written.
	shortNumbersNEON(fields.Data, fields.first(n).Bounds, fields.Stride, point, numbers)
	for row, packed := range numbers {
		value := float64(packed>>mantissaShift) / float64(PowersOfTen[packed&fractionBits])
		if packed&negativeBit != 0 {
			value = -value
		}
		if packed == NotFixed {
			value, all = math.NaN(), false
		}
		values[row] = value
	}
	return all
}

//go:noescape
func surveyNEON(text []byte) (lineFeeds int, quotes bool)

//go:noescape
func classifyNEON(text []byte, delimiter byte, masks []Masks) (regular, lineEnds int, traits Traits)

//go:noescape
func pickNEON(text []byte, masks []Masks, phases []phase, bounds []uint32) (count int)

// shortNumbersNEON takes an even number of fields, two or more. It gives [NotFixed] for any but a plain number of up to eight bytes.
//
//go:noescape
func shortNumbersNEON(data []byte, bounds []uint32, stride int, point byte, numbers []int64)

//go:noescape
func hashNEON(data []byte, bounds []uint32, stride int, seed *[2]uint64, hashes []uint32)

//go:noescape
func matchNEON(data []byte, bounds []uint32, stride int, known []byte, knownBounds, ids, missed []uint32) (count int)

//go:noescape
func prefetchEach(memory []byte, size int, indexes []uint32, shift uint)
