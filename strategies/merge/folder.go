package merge

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A folder is what a directory holds, in no order.
type folder struct {
	prefix     string // its path, with a separator at the end
	files      nameList
	links      []string // those of the files that are symbolic links
	folders    []string
	compressed int
}

func readFolder(path string) (*folder, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	f := &folder{prefix: strings.TrimSuffix(path, string(filepath.Separator)) + string(filepath.Separator)}
	for {
		entries, err := dir.ReadDir(1024)
		for _, entry := range entries {
			f.add(entry)
		}
		if errors.Is(err, io.EOF) {
			return f, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (f *folder) add(entry fs.DirEntry) {
	name, isDir, isLink := entry.Name(), entry.IsDir(), entry.Type()&fs.ModeSymlink != 0
	if isLink {
		info, err := os.Stat(f.prefix + name)
		isDir = err == nil && info.IsDir()
	}
	switch {
	case isDir:
		f.folders = append(f.folders, name)
	case strings.HasPrefix(name, "._"): // macOS keeps a file's attributes in such a twin.
	case hasSuffixFold(name, ".csv"):
		if f.files.add(name); isLink {
			f.links = append(f.links, name)
		}
	case hasSuffixFold(name, ".csv.gz") || hasSuffixFold(name, ".csv.zst"):
		f.compressed++
	}
}

func (f *folder) notes() []string {
	if f.compressed == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: compressed files left out: %d; they are merged only if named", f.prefix, f.compressed)}
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// realPath returns the absolute path with no links in it, or path itself if that cannot be found.
func realPath(path string) string {
	whole := path
	if here, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" && (path == "" || !os.IsPathSeparator(path[0])) {
		whole = here + string(filepath.Separator) + path // Join would get "link/.." wrong.
	}
	if resolved, err := filepath.EvalSymlinks(whole); err == nil {
		return resolved
	}
	return path
}
