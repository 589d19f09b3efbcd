// Package outfile writes files and folders that appear whole or not at all.
//
// The bytes go to a hidden file beside the output, which takes the output's
// name only once it is complete and on disk:
//
//	out, err := outfile.Create(path, force)
//	if err != nil {
//		return err
//	}
//	defer out.Discard()
//	// Write to out.
//	return out.Commit()
//
// A process that is killed leaves its hidden file behind. The next one to
// write into that folder removes it.
package outfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// ErrExists marks an output that is already there and may not be replaced.
var ErrExists = errors.New("already exists")

// File is an output that is being written. End it with Commit or Discard.
type File struct {
	file  *os.File
	path  string
	force bool
	made  []string // folders made for this output, innermost first
	ended bool

	appended, sent int64 // sent is how much of what was appended is on its way to the disk
}

// Create starts the output at path, making its folders as needed. Without
// force it fails with [ErrExists] if something is there. With force the old
// file stays until Commit and hands on its group and permissions; a symbolic link to it is kept.
func Create(path string, force bool) (*File, error) {
	return new(Series).Create(path, force)
}

// Series creates many outputs, one after another, without searching the same
// folder for leftovers each time. The zero value is ready for one goroutine to use.
type Series struct {
	swept string
}

// Create is like the function [Create].
func (s *Series) Create(path string, force bool) (*File, error) {
	if path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return nil, fmt.Errorf("output %q needs a file name", path)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil && force {
		path = target
	}
	if dir := folderOf(path); dir != s.swept {
		Sweep(dir)
		s.swept = dir
	}
	f := &File{path: path, force: force}
	old, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = f.open(0o666)
	case err != nil:
	case !old.Mode().IsRegular() && (force || old.Mode()&fs.ModeSymlink == 0):
		return nil, fmt.Errorf("output %s is not a regular file; choose another name", path)
	case !force:
		return nil, f.exists()
	default:
		if err = f.open(old.Mode().Perm() & 0o700); err == nil {
			f.inherit(old)
		}
	}
	if err != nil {
		f.removeFolders()
		return nil, f.explain("create", err)
	}
	return f, nil
}

// inherit gives the file the access rights of the one it replaces, where the file system keeps any.
func (f *File) inherit(old fs.FileInfo) {
	perm := old.Mode().Perm()
	if !keepGroup(f.file, old) {
		perm &^= 0o070 &^ (perm << 3) // Another group gets no more than everyone had.
	}
	_ = f.file.Chmod(perm)
}

func (f *File) open(perm fs.FileMode) (err error) {
	// Another writer that fails removes the empty folders it made, perhaps just after we saw them.
	for range 10 {
		if err = f.makeFolder(folderOf(f.path)); err == nil {
			f.file, err = createPartial(folderOf(f.path), perm)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// Commit syncs the file, gives it its name and syncs its folder.
// Without force it fails with [ErrExists] if another writer got there first.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.releaseUnused(); err != nil {
		return err
	}
	if err := f.file.Sync(); err != nil {
		return f.explain("sync", err)
	}
	err := publish(f.file, f.path, f.force)
	if errors.Is(err, fs.ErrExist) && !f.force {
		return f.exists()
	} else if err != nil {
		return f.explain("create", err)
	}
	f.ended = true
	return f.explain("sync the folder of", syncFolder(folderOf(f.path)))
}

// Discard removes the unfinished file and the empty folders made for it. After Commit it does nothing.
func (f *File) Discard() {
	if f.ended {
		return
	}
	f.ended = true
	_ = f.file.Close()
	_ = os.Remove(f.file.Name()) // If this fails, the next run's sweep tries again.
	f.removeFolders()
}

func (f *File) exists() error {
	return option.Errorf("%s %w; use %v to replace it", f.path, ErrExists, option.Name("Force"))
}

func (f *File) explain(op string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: f.path, Err: err}
}
