//go:build !amd64 || purego

package vector

// Best returns the fastest kernels that this processor can run.
func Best() Kernels { return Portable() }
