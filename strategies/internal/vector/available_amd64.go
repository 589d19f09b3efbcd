//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// available returns the kernels that this processor can run, fastest last.
func available() []Kernels {
	all, x := []Kernels{Portable()}, &cpu.X86
	if !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT || !x.HasPCLMULQDQ || !x.HasAES {
		return all
	}
	k := Kernels{surveyAVX2, classifyAVX2, pickAVX2, decimalsByFours, slotKernels{hashAES, findAES, homesAES, findAheadAES}}
	all = append(all, k)
	if x.HasAVX512F && x.HasAVX512BW && x.HasAVX512VBMI2 {
		k.survey, k.classify, k.pick = surveyAVX512, classifyAVX512, pickAVX512
		all = append(all, k)
	}
	return all
}

func decimalsByFours(fields Fields, point byte, values []float64) bool {
	n := len(values) &^ 3
	all := n == 0 || decimalsAVX2(fields.Data, fields.Bounds[:(n-1)*fields.Stride+2], fields.Stride, point, values[:n])
	return decimalsPortable(fields.From(n), point, values[n:]) && all
}
