package rawfile

import (
	"errors"
	"io"
	"os"
)

// A handle is an open file or folder.
type handle struct{ f *os.File }

var workingFolder handle

// open opens a name in the folder h, whose path is prefix.
func (handle) open(prefix, name string) (handle, error) {
	file, err := os.Open(prefix + name)
	return handle{file}, errors.Unwrap(err)
}

// size fails unless the file is a regular one.
func (h handle) size() (int64, error) {
	info, err := h.f.Stat()
	if err != nil {
		return 0, errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return 0, errNotRegular
	}
	return info.Size(), nil
}

// read may return less than p holds, and returns nothing at the end of the file.
func (h handle) read(p []byte, offset int64) (int, error) {
	n, err := h.f.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

// file returns the handle as an os.File, which takes over the closing.
func (h handle) file(string) *os.File { return h.f }

func (h handle) close() { _ = h.f.Close() }

// MostOpen returns how many files the process may have open.
func MostOpen() int { return 1 << 24 }
