//go:build !amd64 || purego

package vector

// Supported returns the kernels of every tier that this processor can run, the best last.
func Supported() []Kernels { return []Kernels{Portable()} }

// Prefetch loads two words into the cache. Go has no way to do so without waiting for them.
func Prefetch(a, b *uint64) { keep(*a + *b) }

//go:noinline
func keep(uint64) {}
