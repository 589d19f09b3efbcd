package merge

import (
	"errors"
	"io"
	"os"
	"syscall"
)

// A handle is an open file or folder.
type handle struct{ f *os.File }

// noFolder is the folder of names that are whole paths.
var noFolder handle

// identity is the time at which a file was created.
type identity syscall.Filetime

// open opens a name in the folder h, whose path is prefix.
func (handle) open(prefix, name string) (handle, error) {
	file, err := os.Open(prefix + name)
	return handle{file}, errors.Unwrap(err)
}

func (h handle) stat() (status, error) {
	info, err := h.f.Stat()
	if err != nil {
		return status{}, errors.Unwrap(err)
	}
	created := info.Sys().(*syscall.Win32FileAttributeData).CreationTime
	return status{size: info.Size(), regular: info.Mode().IsRegular(), id: identity(created)}, nil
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

// mostOpen returns how many files the process may have open.
func mostOpen() int { return 1 << 24 }
