//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// Supported returns the kernels of every tier that this processor can run, the best last.
func Supported() []Kernels {
	x, k := &cpu.X86, Portable()
	all := []Kernels{k}
	if !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT || !x.HasPCLMULQDQ || !x.HasAES {
		return all
	}
	k = Kernels{
		Tier: TierAVX2, survey: surveyAVX2, classify: classifyAVX2, pick: pickBMI2, decimals: decimalsByFours, fixed: fixedAVX2,
		hash: hashFieldsAES, probe: probeAVX2, match: matchAVX2, accumulate: accumulateAMD64, concat: concatAVX2, scatter: scatterAVX2,
	}
	all = append(all, k)
	// VBMI2 also rules out the first processors with AVX-512, which slow down when they use it.
	if !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512CD || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasAVX512VBMI2 {
		return all
	}
	k.Tier, k.survey, k.classify, k.pick = TierAVX512, surveyAVX512, classifyAVX512, pickAVX512
	k.fixed, k.accumulate = fixedByEights, accumulateAVX512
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

// fixedShape says where fields with a given scale have their point, once they stand at the top of a word.
type fixedShape struct {
	// point turns the point into a zero, most is the largest that each byte may then be, and whole has the bytes up to the point.
	point, most, whole uint64
	// longestGap leaves room for the point, and for one digit or more.
	longestGap uint64
}

func fixedByEights(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool) {
	done := 0
	if scale < 8 {
		shape := fixedShape{most: 9 * lanes, longestGap: 7}
		if at := 8 * (7 - scale); scale > 0 {
			shape = fixedShape{uint64(point^'0') << at, shape.most &^ (0xff << at), 1<<(at+8) - 1, uint64(7 - scale)}
		}
		done = fixedShortAVX512(data, bounds, stride, &[4]uint64{shape.point, shape.most, shape.whole, shape.longestGap}, values)
	}
	return done == len(values) || fixedAVX512(data, bounds[done*stride:], stride, point, scale, values[done:])
}
