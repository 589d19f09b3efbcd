//go:build (!amd64 && !arm64) || purego

package address

// SIMD returns the fastest parser that this processor can run.
func SIMD() Parser { return SWAR() }
