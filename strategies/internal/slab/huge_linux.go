package slab

import "golang.org/x/sys/unix"

// preferHugePages saves 511 page faults in 512, and most TLB misses.
func preferHugePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice
}
