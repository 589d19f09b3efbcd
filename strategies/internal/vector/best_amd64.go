//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// Best returns the fastest kernels that this processor can run.
// AVX-512 forms gain less than 15% on whole runs, which does not pay for a third set.
func Best() Kernels {
	if x := &cpu.X86; x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT && x.HasPCLMULQDQ && x.HasAES {
		return Kernels{surveyAVX2, classifyAVX2, pickBMI2, decimalsByFours, slotKernels{hashAES, hashesAES, findAES, homesAES, findAheadAES}}
	}
	return Portable()
}

func decimalsByFours(fields Fields, point byte, values []float64) bool {
	n := len(values) &^ 3
	all := n == 0 || decimalsAVX2(fields.Data, fields.Bounds[:(n-1)*fields.Stride+2], fields.Stride, point, values[:n])
	return decimalsPortable(fields.From(n), point, values[n:]) && all
}
