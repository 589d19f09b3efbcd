//go:build unix

package rawfile

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// A handle is a bare file descriptor.
type handle int

const workingFolder handle = unix.AT_FDCWD

// open opens a name in the folder h, without hanging on a named pipe.
func (h handle) open(_, name string) (handle, error) {
	for {
		fd, err := unix.Openat(int(h), name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
		if !errors.Is(err, unix.EINTR) {
			return handle(fd), err
		}
	}
}

// size fails unless the file is a regular one.
func (h handle) size() (int64, error) {
	for {
		var s unix.Stat_t
		switch err := unix.Fstat(int(h), &s); {
		case errors.Is(err, unix.EINTR):
		case err == nil && s.Mode&unix.S_IFMT != unix.S_IFREG:
			return 0, errNotRegular
		default:
			return s.Size, err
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

// MostOpen returns how many files the process may have open.
func MostOpen() int {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
