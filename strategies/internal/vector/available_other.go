//go:build !amd64 || purego

package vector

// available returns the kernels that this processor can run, fastest last.
func available() []Kernels { return []Kernels{Portable()} }
