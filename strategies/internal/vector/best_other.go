//go:build (!amd64 && !arm64) || purego

package vector

// Supported returns the kernels of every tier that this processor can run, the best last.
func Supported() []Kernels { return []Kernels{Portable()} }

// Prefetch loads two bytes into the cache. Go has no way to do so without waiting for them.
func Prefetch(a, b *byte) { keep(*a + *b) }

//go:noinline
func keep(byte) {}
