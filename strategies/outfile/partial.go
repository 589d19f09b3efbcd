package outfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
)

const (
	partialPrefix = ".bulkbench-"
	partialSuffix = ".partial"
	// folderSuffix is added to the name of a hidden file to name the folder that it guards.
	folderSuffix = "-folder"
)

// createPartial makes a hidden file in dir, which ends in a separator. No sweep removes it while it is open.
func createPartial(dir string, perm fs.FileMode) (*os.File, error) {
	file, err := os.OpenFile(dir+partialPrefix+rand.Text()+partialSuffix, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	lock(file)
	// A sweep may have come between the two steps above. The caller then tries again.
	if _, err := os.Lstat(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

// Sweep removes the hidden files and folders in dir whose writers have died. What it
// cannot read or remove belongs to someone else, and is no reason to fail.
func Sweep(dir string) {
	if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(os.PathSeparator)
	}
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	for err == nil {
		var names []string
		names, err = folder.Readdirnames(1024)
		for _, name := range names {
			file, isFolder := strings.CutSuffix(name, folderSuffix)
			if !strings.HasPrefix(file, partialPrefix) || !strings.HasSuffix(file, partialSuffix) {
				continue
			}
			removeUnlocked(dir + file)
			if _, err := os.Lstat(dir + file); isFolder && errors.Is(err, fs.ErrNotExist) {
				_ = os.RemoveAll(dir + name)
			}
		}
	}
}
