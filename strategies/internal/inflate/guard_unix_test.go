//go:build unix

package inflate

import (
	"os"

	"golang.org/x/sys/unix"
)

// guarded returns size bytes, a whole number of pages, between two pages that fault when touched.
func guarded(size int) []byte {
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		memory = memory[page : page+size : page+size]
		err = unix.Mprotect(memory, unix.PROT_READ|unix.PROT_WRITE)
	}
	if err != nil {
		panic(err)
	}
	return memory
}
