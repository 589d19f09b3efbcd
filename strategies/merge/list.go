package merge

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A list holds the inputs of one output, in order.
type list struct {
	// A path is prefix + name, so that a large folder's path is kept only once.
	prefix string
	names  *nameList
	// folder is what the names are opened in, from start until close.
	folder handle
	// streams holds, by path, the inputs that can be read only once.
	streams map[string]*stream
	notes   []string
}

type stream struct {
	source blocks.Source
	table  *table // nil until its header is needed
}

func (l *list) len() int          { return l.names.len() }
func (l *list) path(i int) string { return l.prefix + l.names.at(i) }

// stream returns nil for a regular file.
func (l *list) stream(i int) *stream { return l.streams[l.names.at(i)] }

func (l *list) start() (err error) {
	if l.folder = noFolder; l.prefix == "" {
		return nil
	}
	if l.folder, err = noFolder.open("", l.prefix); err != nil {
		return &fs.PathError{Op: "open", Path: l.prefix, Err: err}
	}
	return nil
}

func (l *list) close() {
	if l.folder != noFolder {
		l.folder.close()
	}
	for _, s := range l.streams {
		if s.table != nil {
			s.table.Close()
		}
	}
}

// listInputs finds the files that paths stand for. Output describes the output file, if that exists.
func listInputs(paths []string, stdin io.Reader, output fs.FileInfo) (*list, error) {
	l := &list{names: new(nameList), streams: map[string]*stream{}}
	for _, path := range paths {
		if path == "-" && stdin != nil {
			l.names.add(path)
			l.streams[path] = &stream{source: blocks.Stream("standard input", stdin)}
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return nil, err
		case os.SameFile(info, output):
			return nil, fmt.Errorf("%s is the output, so it cannot be an input too; leave it out, or name its folder instead", path)
		case info.IsDir():
			if err := l.addFolder(path, output, len(paths) == 1); err != nil {
				return nil, err
			}
			continue
		case !info.Mode().IsRegular():
			l.streams[path] = &stream{source: blocks.File(path)}
		}
		l.names.add(path)
	}
	if l.len() == 0 {
		return nil, fmt.Errorf("%w in %q; name the files, or use --each to look in the folders below", ErrNoInput, strings.Join(paths, " "))
	}
	l.names.sort()
	if len(paths) > 1 {
		l.dropRepeats()
	}
	return l, nil
}

func (l *list) addFolder(path string, output fs.FileInfo, alone bool) error {
	f, err := readFolder(path)
	if err != nil {
		return err
	}
	l.notes = append(l.notes, f.notes()...)
	if output != nil {
		f.files.deleteFunc(func(name string) bool {
			info, err := os.Stat(f.prefix + name)
			return err == nil && os.SameFile(info, output)
		})
	}
	if alone {
		l.prefix, l.names = f.prefix, &f.files
		return nil
	}
	for i := range f.files.len() {
		l.names.add(f.prefix + f.files.at(i))
	}
	return nil
}

// dropRepeats keeps overlapping arguments from doubling rows.
func (l *list) dropRepeats() {
	seen := make(map[string]bool, l.len())
	l.names.deleteFunc(func(path string) bool {
		path = filepath.Clean(path)
		repeat := seen[path]
		seen[path] = true
		if repeat {
			l.notes = append(l.notes, path+" is named more than once, and was merged once")
		}
		return repeat
	})
}

// A folder is what a directory holds, in no order.
type folder struct {
	prefix     string // its path, with a separator at the end
	files      nameList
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
	name, isDir := entry.Name(), entry.IsDir()
	if entry.Type()&fs.ModeSymlink != 0 {
		info, err := os.Stat(f.prefix + name)
		isDir = err == nil && info.IsDir()
	}
	switch {
	case isDir:
		f.folders = append(f.folders, name)
	case strings.HasPrefix(name, "._"): // macOS keeps a file's attributes in such a twin.
	case hasSuffixFold(name, ".csv"):
		f.files.add(name)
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
