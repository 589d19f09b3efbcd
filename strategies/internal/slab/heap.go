package slab

import "unsafe"

// hugePage is the size of one on common systems.
const hugePage = 2 << 20

// Make is make([]T, n), but a large slice gets huge pages as a slab does. It
// suits a table that is read at random and has no memory cap to keep.
func Make[T any](n int) []T {
	s := make([]T, n)
	if memory := Bytes(s); len(memory) >= 2*hugePage {
		memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:]
		preferHugePages(memory[:len(memory)/hugePage*hugePage])
	}
	return s
}

// Grow is slices.Grow through [Make]. It doubles what it must reallocate.
func Grow[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return append(Make[T](2*len(s) + n)[:0], s...)
	}
	return s
}

// Extend appends copies of value to s, through [Grow], until it has n elements.
func Extend[T any](s []T, n int, value T) []T {
	old := len(s)
	if n <= old {
		return s
	}
	s = Grow(s, n-old)[:n]
	for i := old; i < n; i++ {
		s[i] = value
	}
	return s
}
