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
		hash: hashFieldsAES, probe: probeAVX2, match: matchAVX2, accumulate: accumulateAMD64,
		slots: slotKernels{hashSlotAES, hashesAES, findAES, homesAES, findAheadAES},
	}
	all = append(all, k)
	// VBMI2 also rules out the first processors with AVX-512, which slow down when they use it.
	if !x.HasAVX512F || !x.HasAVX512BW || !x.HasAVX512CD || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasAVX512VBMI2 {
		return all
	}
	k.Tier, k.survey, k.classify, k.pick, k.fixed = TierAVX512, surveyAVX512, classifyAVX512, pickAVX512, fixedAVX512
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
