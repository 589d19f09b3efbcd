package merge

import "golang.org/x/sys/unix"

// readAhead has the start of a file fetched from the disk in one request, without waiting for it.
func (h handle) readAhead(size int64) {
	_ = unix.Fadvise(int(h), 0, size, unix.FADV_WILLNEED) // only advice
}
