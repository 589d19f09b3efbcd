// Package rawfile reads files through bare descriptors, opened within their folder.
// For a file of a kilobyte, making an [os.File] and walking the whole path
// cost about as much as all the rest; BenchmarkTinyFile compares the two.
package rawfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A File stands for one open regular file after another. The zero value is ready for Open.
type File struct {
	// Size is the file's size when it was opened. What is appended later is left out.
	Size int64

	folderPath, name string
	folder, handle   handle
	hasFolder        bool
	wrapped          *os.File
}

// Open opens the file folder+name. The folder is empty or ends in a separator, and stays open for the next file.
func (f *File) Open(folder, name string) (err error) {
	if folder != f.folderPath {
		f.CloseFolder()
		f.folder, err = workingFolder.open("", folder)
		f.folderPath, f.hasFolder = folder, err == nil
	}
	if f.name = name; f.hasFolder {
		f.handle, err = f.folder.open(folder, name)
	} else {
		f.handle, err = workingFolder.open("", f.Path())
	}
	if err != nil {
		return f.failure("open", err)
	}
	if f.Size, err = f.handle.size(); err != nil {
		f.Close()
		return f.failure("open", err)
	}
	return nil
}

// Close closes the file, but not its folder.
func (f *File) Close() {
	if f.wrapped == nil {
		f.handle.close()
		return
	}
	_ = f.wrapped.Close()
	f.wrapped = nil
}

// CloseFolder is for after the last file.
func (f *File) CloseFolder() {
	if f.hasFolder {
		f.folder.close()
	}
	f.folderPath, f.hasFolder = "", false
}

// Path returns the file's path.
func (f *File) Path() string { return f.folderPath + f.name }

// OS is for the libraries that need an [os.File]. It is closed with f.
func (f *File) OS() *os.File {
	if f.wrapped == nil {
		f.wrapped = f.handle.file(f.Path())
	}
	return f.wrapped
}

// Fill reads all of p from bytes that the file had when it was opened.
func (f *File) Fill(p []byte, offset int64) error {
	for len(p) > 0 {
		n, err := f.handle.read(p, offset)
		if err != nil {
			return f.failure("read", err)
		} else if n == 0 {
			return f.Shrank()
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

// CheckSize is for after reads that would not notice a file that shrank.
func (f *File) CheckSize() error {
	size, err := f.handle.size()
	if err != nil {
		return f.failure("stat", err)
	} else if size < f.Size {
		return f.Shrank()
	}
	return nil
}

// Shrank returns the error for a file that has become shorter.
func (f *File) Shrank() error { return fmt.Errorf("%s: %w", f.Path(), blocks.ErrShrank) }

func (f *File) failure(op string, err error) error {
	return &fs.PathError{Op: op, Path: f.Path(), Err: err}
}

var errNotRegular = errors.New("not a regular file")
