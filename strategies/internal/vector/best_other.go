//go:build !amd64 || purego

package vector

// Best returns the fastest kernels that this processor can run.
func Best() Kernels { return Portable() }

// Prefetch loads two words into the cache. Go has no way to do so without waiting for them.
func Prefetch(a, b *uint64) { keep(*a + *b) }

//go:noinline
func keep(uint64) {}
