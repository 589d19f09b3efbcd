package cases

import (
	"os"

	"golang.org/x/sys/unix"
)

// bypassCache turns on direct I/O. Where the file system refuses, the page cache is the plain way.
func bypassCache(file *os.File) { _, _ = unix.FcntlInt(file.Fd(), unix.F_SETFL, unix.O_DIRECT) }
