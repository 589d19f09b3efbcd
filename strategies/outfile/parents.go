package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folderOf is [filepath.Dir] without the cleaning, which gets "link/../name" wrong.
func folderOf(path string) string {
	dir, _ := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if dir == "" {
		return "." + string(filepath.Separator)
	}
	return dir
}

// makeFolder is [os.MkdirAll] that syncs what it makes, and notes it for Discard.
func (f *File) makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if parent := folderOf(dir); parent != dir {
		if err := f.makeFolder(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o777); err == nil {
		f.made = slices.Insert(f.made, 0, dir)
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	// Now rather than at Commit: other outputs may come to depend on this folder.
	return syncFolder(folderOf(dir))
}

func (f *File) removeFolders() {
	for _, dir := range f.made {
		_ = os.Remove(dir) // It stays if another writer has put something in it.
	}
}
