package merge

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
func listInputs(paths []string, opts Options, output fs.FileInfo) (*list, error) {
	l := &list{names: new(nameList), streams: map[string]*stream{}}
	for _, path := range paths {
		if path == "-" && opts.Stdin != nil {
			l.names.add(path)
			l.streams[path] = &stream{source: blocks.Stream("standard input", opts.Stdin)}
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
	if len(paths) > 1 {
		// The name of a pipe says nothing of its place: shells number them downwards.
		if !opts.KeepOrder && len(l.streams) == 0 {
			l.sortNamed(paths)
		}
		l.dropRepeats()
	}
	return l, nil
}

// sortNamed says so if it changes an order that looks chosen, and not like that of a shell's pattern.
func (l *list) sortNamed(paths []string) {
	l.names.sort()
	ignoringCase := func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
	if !slices.IsSortedFunc(paths, compareNatural) && !slices.IsSorted(paths) && !slices.IsSortedFunc(paths, ignoringCase) {
		l.notes = append(l.notes, "the inputs were merged in natural order, starting with "+l.path(0)+"; --keep-order takes them as named")
	}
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
			isOutput := err == nil && os.SameFile(info, output)
			if isOutput {
				l.notes = append(l.notes, f.prefix+name+" is the output, so what it held was not merged")
			}
			return isOutput
		})
	}
	f.files.sort()
	if alone {
		l.prefix, l.names = f.prefix, &f.files
		return nil
	}
	for i := range f.files.len() {
		l.names.add(f.prefix + f.files.at(i))
	}
	return nil
}

// dropRepeats keeps overlapping arguments from doubling rows, however their
// folders are spelled. Two names for one file, such as hard links, are two inputs.
func (l *list) dropRepeats() {
	type entry struct{ folder, name string }
	seen, realFolders := make(map[entry]bool, l.len()), map[string]string{}
	l.names.deleteFunc(func(path string) bool {
		folder, name := filepath.Split(path)
		if l.streams[path] == nil {
			if realFolders[folder] == "" {
				realFolders[folder] = realPath(folder)
			}
			folder = realFolders[folder]
		}
		repeat := seen[entry{folder, name}]
		seen[entry{folder, name}] = true
		if repeat {
			l.notes = append(l.notes, path+" is named more than once, and was merged once")
		}
		return repeat
	})
}
