//go:build (!amd64 && !arm64) || purego

package vector

// Supported returns the kernels of every tier that this processor can run, the best last.
func Supported() []Kernels { return []Kernels{Portable()} }

// prefetchEach loads the bytes, in a loop that no branch depends on. Go has no way to do so without waiting for them.
func prefetchEach(memory []byte, size int, indexes []uint32, shift uint) {
	var sum byte
	for _, index := range indexes {
		if at := int(index>>shift) * size; at < len(memory) {
			sum += memory[at]
		}
	}
	keep(sum)
}

//go:noinline
func keep(byte) {}
