//go:build unix

package merge

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// A handle is a bare file descriptor. For a file of a few kilobytes, making an
// os.File and walking the whole path cost more than reading it.
type handle int

// noFolder is the folder of names that are whole paths.
const noFolder handle = unix.AT_FDCWD

type identity struct{ device, inode uint64 }

// open opens a name in the folder h, without hanging on a named pipe.
func (h handle) open(_, name string) (handle, error) {
	for {
		fd, err := unix.Openat(int(h), name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if !errors.Is(err, unix.EINTR) {
			return handle(fd), err
		}
	}
}

func (h handle) stat() (status, error) {
	for {
		var s unix.Stat_t
		if err := unix.Fstat(int(h), &s); !errors.Is(err, unix.EINTR) {
			id := identity{uint64(s.Dev), s.Ino} //nolint:unconvert // Dev is narrower on macOS.
			return status{size: s.Size, regular: s.Mode&unix.S_IFMT == unix.S_IFREG, id: id}, err
		}
	}
}

// read may return less than p holds, and returns nothing at the end of the file.
func (h handle) read(p []byte, offset int64) (int, error) {
	for {
		if n, err := unix.Pread(int(h), p, offset); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// file returns the handle as an os.File, which takes over the closing.
func (h handle) file(path string) *os.File { return os.NewFile(uintptr(h), path) }

func (h handle) close() { _ = unix.Close(int(h)) }

// mostOpen returns how many files the process may have open.
func mostOpen() int {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
