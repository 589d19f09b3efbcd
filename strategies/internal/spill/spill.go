// Package spill holds what does not fit in memory, in temporary files that
// cannot outlive the process: the system deletes each one when it is closed,
// even if that is by kill -9.
package spill

import (
	"errors"
	"io/fs"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// A Dir is a folder to spill into. Its methods and those of its files may be called concurrently.
type Dir struct {
	// Path is the folder. Empty means [DefaultPath].
	Path string
	// Capacity, if set, makes the folder act like a disk that is full at that many bytes.
	Capacity int64

	held, peak atomic.Int64
}

// Peak returns the most bytes that the folder's files have held at once.
func (d *Dir) Peak() int64 { return d.peak.Load() }

// Create returns an empty file.
func (d *Dir) Create() (*File, error) {
	file, err := createNameless(d.path())
	if err != nil {
		return nil, d.explain("creating", err)
	}
	return &File{dir: d, file: file}, nil
}

func (d *Dir) path() string {
	if d.Path == "" {
		return DefaultPath()
	}
	return d.Path
}

// explain replaces the file's name, which the user never saw, with its folder.
func (d *Dir) explain(doing string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	const what = "%s a temporary file in %s: %w; "
	if errors.Is(err, syscall.EMFILE) {
		return option.Errorf(what+"raise the limit with ulimit -n, or lower %v", doing, d.path(), err, option.Name("Workers"))
	}
	return option.Errorf(what+"give %v a folder that can be written to and has enough free space", doing, d.path(), err, option.Name("TempDir"))
}

// A File is a temporary file that grows at its end.
type File struct {
	dir  *Dir
	file *os.File
	size atomic.Int64
}

// Reserve sets n bytes aside for [File.WriteAt], and returns their offset.
func (f *File) Reserve(n int64) int64 {
	held := f.dir.held.Add(n)
	for peak := f.dir.Peak(); held > peak && !f.dir.peak.CompareAndSwap(peak, held); {
		peak = f.dir.Peak()
	}
	return f.size.Add(n) - n
}

// WriteAt fills reserved bytes.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	if f.dir.Capacity > 0 && f.dir.held.Load() > f.dir.Capacity {
		return 0, f.dir.explain("writing", syscall.ENOSPC)
	}
	n, err := f.file.WriteAt(p, offset)
	if err != nil {
		return n, f.dir.explain("writing", err)
	}
	return n, nil
}

// Append writes p at the end of the file, and returns its offset.
func (f *File) Append(p []byte) (offset int64, err error) {
	offset = f.Reserve(int64(len(p)))
	_, err = f.WriteAt(p, offset)
	return offset, err
}

// ReadAt fills p with bytes that were written earlier.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	if err != nil {
		return n, f.dir.explain("reading", err)
	}
	return n, nil
}

// Close deletes the file. Closing a nil file does nothing.
func (f *File) Close() {
	if f != nil {
		f.dir.held.Add(-f.size.Swap(0))
		_ = f.file.Close() // nothing in it is wanted any more
	}
}
