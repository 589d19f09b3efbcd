// Package hugepage allocates large slices on huge pages where the system has
// them. A table that is read at random otherwise misses the TLB on every access.
package hugepage

import "unsafe"

// size is that of a huge page on common systems.
const size = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	s := make([]T, n)
	if bytes := n * int(unsafe.Sizeof(s[0])); bytes >= 2*size {
		start := unsafe.Pointer(&s[0])
		skip := int(-uintptr(start) % size)
		advise(unsafe.Slice((*byte)(start), bytes)[skip:][:(bytes-skip)/size*size])
	}
	return s
}

// Grow is slices.Grow, but always at least doubles what it must reallocate.
func Grow[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return append(Make[T](2*len(s) + n)[:0], s...)
	}
	return s
}
