//go:build !purego

package vector

import (
	"bytes"

	"golang.org/x/sys/cpu"
)

// Supported returns the kernels of every tier that this processor can run, the best last.
func Supported() []Kernels {
	x, k := &cpu.X86, Portable()
	all := []Kernels{k}
	if !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT || !x.HasPCLMULQDQ || !x.HasAES {
		return all
	}
	k = Kernels{
		Tier: TierAVX2, survey: surveyAVX2, classify: classifyAVX2, pick: pickBMI2, decimals: decimalsByFours, fixed: fixedByFours,
		hash: hashFieldsAES, probe: probeAVX2, match: matchAVX2, accumulate: accumulateAMD64, concat: concatAVX2, scatter: scatterAVX2,
	}
	all = append(all, k)
	// VBMI2 also rules out the first processors with AVX-512, which slow down when they use it.
	if !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512CD || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasAVX512VBMI2 {
		return all
	}
	k.Tier, k.survey, k.classify, k.pick = TierAVX512, surveyAVX512, classifyAVX512, pickAVX512
	k.decimals, k.fixed, k.accumulate = decimalsByEights, fixedByEights, accumulateAVX512
	return append(all, k)
}

func decimalsByFours(fields Fields, point byte, values []float64) bool {
	n := len(values) &^ 3
	all := n == 0 || decimalsAVX2(fields.Data, fields.first(n).Bounds, fields.Stride, point, values[:n])
	return decimalsPortable(fields.From(n), point, values[n:]) && all
}

func hashFieldsAES(fields Fields, seed *Seed, hashes []uint32) {
	hashAES(fields.Data, fields.Bounds, fields.Stride, &seed.words, hashes)
}

// A numberShape says where fields with some number of decimal places have their point, once they stand at the top of a word.
type numberShape = struct {
	// point turns the point into a zero, most is the largest that each byte may then be, and whole has the bytes up to the point.
	// longestGap leaves room for the point, and for one digit or more.
	point, most, whole, longestGap uint64
	divisor                        float64
}

// shapeOf needs fewer than eight places.
func shapeOf(point byte, places int) numberShape {
	if places == 0 {
		return numberShape{most: 9 * lanes, longestGap: 7, divisor: 1}
	}
	at := 8 * (7 - places)
	return numberShape{uint64(point^'0') << at, 9 * lanes &^ (0xff << at), 1<<(at+8) - 1, uint64(7 - places), float64(PowersOfTen[places])}
}

// The functions below try the kernel for a uniform column, and leave the rest to the general one.

func fixedByFours(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool) {
	done := 0
	if scale < 8 {
		done = uniformFixedAVX2(data, bounds, stride, new(shapeOf(point, scale)), values)
	}
	return done == len(values) || fixedAVX2(data, bounds[done*stride:], stride, point, scale, values[done:])
}

func fixedByEights(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool) {
	done := 0
	if scale < 8 {
		done = uniformFixedAVX512(data, bounds, stride, new(shapeOf(point, scale)), values)
	}
	return done == len(values) || fixedAVX512(data, bounds[done*stride:], stride, point, scale, values[done:])
}

func decimalsByEights(fields Fields, point byte, values []float64) bool {
	done := 0
	if n := len(values) &^ 7; n > 0 {
		if _, fraction, _ := bytes.Cut(fields.Text(0), []byte{point}); len(fraction) < 8 {
			done = uniformFloatsAVX512(fields.Data, fields.first(n).Bounds, fields.Stride, new(shapeOf(point, len(fraction))), values[:n])
		}
	}
	return decimalsByFours(fields.From(done), point, values[done:])
}
