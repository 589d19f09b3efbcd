package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// While the folder NAME is generated, a hidden one beside it holds a lock and the unfinished folder.
const (
	hiddenSuffix = ".bench-gen"
	lockName     = "lock"
	partialName  = "partial"
)

// newFolder has create make a folder under a hidden name, and moves it to path once it is whole.
func newFolder(path string, create func(dir string) error) error {
	path = filepath.Clean(path)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and a folder is never replaced; remove it or choose another name", path)
	}
	sweepFolders(filepath.Dir(path))
	hidden := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+hiddenSuffix)
	if err := os.MkdirAll(hidden, 0o777); err != nil {
		return err
	}
	held, err := holding(hidden, func(partial string) error {
		if err := create(partial); err != nil {
			return err
		}
		return os.Rename(partial, path)
	})
	if !held {
		return cmp.Or(err, fmt.Errorf("%s is already being generated", path))
	}
	return err
}

// sweepFolders removes the unfinished folders that killed runs left in dir.
func sweepFolders(dir string) {
	entries, _ := os.ReadDir(dir) // Sweeping is a courtesy, and its failure stops nothing.
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && strings.HasPrefix(name, ".") && strings.HasSuffix(name, hiddenSuffix) {
			// One without an unfinished folder may be about to be locked by its maker.
			if _, err := os.Lstat(filepath.Join(dir, name, partialName)); err == nil {
				_, _ = holding(filepath.Join(dir, name), func(string) error { return nil })
			}
		}
	}
}

// holding calls use and then removes the hidden folder, unless another process holds it.
func holding(hidden string, use func(partial string) error) (held bool, err error) {
	defer os.Remove(hidden)
	lock := flock.New(filepath.Join(hidden, lockName))
	if held, err = lock.TryLock(); !held {
		return false, err
	}
	defer os.Remove(lock.Path())
	defer lock.Close()
	partial := filepath.Join(hidden, partialName)
	return true, errors.Join(use(partial), os.RemoveAll(partial))
}
