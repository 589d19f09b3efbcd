package outfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFolder makes a folder that appears whole or not at all. It has fill write into a hidden
// folder, and gives that the name path. A folder is never replaced: the error then matches [ErrExists].
// Syncing the files is up to fill.
func WriteFolder(path string, fill func(dir string) error) error {
	path = filepath.Clean(path)
	taken := func() error {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s %w, and a folder is never replaced; remove it or choose another name", path, ErrExists)
		}
		return nil
	}
	if err := taken(); err != nil {
		return err
	}
	// Not every system can lock a folder, so an empty file beside it says that its writer lives.
	marker, err := Create(path, false)
	if err != nil {
		return err
	}
	defer marker.Discard()
	dir := marker.file.Name() + folderSuffix
	if err := os.Mkdir(dir, 0o777); err != nil {
		return marker.explain("create", err)
	}
	defer os.RemoveAll(dir)
	if err := fill(dir); err != nil {
		return err
	}
	if err := os.Rename(dir, path); err != nil {
		return cmp.Or(taken(), marker.explain("create", err))
	}
	return marker.explain("sync the folder of", syncFolder(folderOf(path)))
}
