// Package outfile writes files that appear whole or not at all.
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
)

// ErrExists marks an output that is already there and may not be replaced.
var ErrExists = errors.New("already exists; use --force to replace it")

// File is an output that is being written. End it with Commit or Discard, not Close.
type File struct {
	*os.File

	path  string
	force bool
	made  []string // folders made for this output, innermost first
	ended bool
}

// Create starts the output at path, making its folders as needed. Without
// force it fails with [ErrExists] if something is there. With force the old
// file stays until Commit and hands on its permissions; a symbolic link to it is kept.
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
		sweep(dir)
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
		return nil, fmt.Errorf("%s %w", path, ErrExists)
	default:
		if err = f.open(old.Mode().Perm()); err == nil {
			_ = f.Chmod(old.Mode().Perm()) // Undoes the umask, where the file system keeps permissions.
		}
	}
	if err != nil {
		f.removeFolders()
		return nil, f.explain("create", err)
	}
	return f, nil
}

func (f *File) open(perm fs.FileMode) (err error) {
	// Another writer that fails removes the empty folders it made, perhaps just after we saw them.
	for range 10 {
		if err = f.makeFolder(folderOf(f.path)); err == nil {
			f.File, err = createPartial(folderOf(f.path), perm)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// Write is [os.File.Write] with errors that name the output, not the hidden file.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.File.Write(p)
	return n, f.explain("write", err)
}

// WriteAt is [os.File.WriteAt] with errors that name the output, not the hidden file.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.File.WriteAt(p, offset)
	return n, f.explain("write", err)
}

// Commit syncs the file, gives it its name and syncs its folder.
// Without force it fails with [ErrExists] if another writer got there first.
func (f *File) Commit() error {
	defer f.Discard()
	if err := f.Sync(); err != nil {
		return f.explain("sync", err)
	}
	err := publish(f.File, f.path, f.force)
	if errors.Is(err, fs.ErrExist) && !f.force {
		return fmt.Errorf("%s %w", f.path, ErrExists)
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
	_ = f.Close()
	_ = os.Remove(f.Name()) // If this fails, the next run's sweep tries again.
	f.removeFolders()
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
