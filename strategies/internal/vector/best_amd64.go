//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// Best returns the fastest kernels that this processor can run.
func Best() Kernels {
	x := &cpu.X86
	if x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT && x.HasPCLMULQDQ {
		return Kernels{classifyAVX2, pickBMI2, decimalsByFours}
	}
	return Portable()
}

func decimalsByFours(fields Fields, point byte, values []float64) bool {
	n := len(values) &^ 3
	all := n == 0 || decimalsAVX2(fields.Data, fields.Bounds[:(n-1)*fields.Stride+2], fields.Stride, point, values[:n])
	return decimalsPortable(fields.From(n), point, values[n:]) && all
}
