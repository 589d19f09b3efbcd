// Package slab takes large buffers straight from the operating system.
//
// A memory cap is hard to keep on the Go heap: a large live buffer lets as much
// garbage again pile up, and a dead one stays resident for a while. A slab is
// resident only where it has been touched, and gone as soon as it is freed.
package slab

import (
	"fmt"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// A Slab is zeroed memory that the garbage collector does not know of.
type Slab []byte

// New returns a slab of size bytes, aligned to a page.
func New(size int) (Slab, error) {
	mapping, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fmt.Errorf("reserving %d bytes of memory: %w", size, err)
	}
	preferHugePages(mapping)
	return Slab(mapping), nil
}

// Most returns size if the system grants a slab that large, or else nearly the
// largest that it does. Few grant more than they have, even if it is never touched.
func Most(size int) int {
	for ; size > hugePage; size -= size / 8 {
		if s, err := New(size); err == nil {
			s.Free()
			break
		}
	}
	return size
}

// Free returns the memory to the system. No slice of it may be used afterwards.
// Freeing a nil slab does nothing.
func (s *Slab) Free() {
	if *s != nil {
		_ = (*mmap.MMap)(s).Unmap() // fails only on an address that is not mapped
	}
}

// As views memory as values of a type that holds no pointers. The memory must be aligned for it.
func As[T any](memory []byte) []T {
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), len(memory)/int(unsafe.Sizeof(value)))
}

// Bytes is the reverse of [As].
func Bytes[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(value)))
}
