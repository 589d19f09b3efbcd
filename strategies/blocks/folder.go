package blocks

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Folder is what one directory holds.
type Folder struct {
	// Files holds its inputs, in natural order.
	Files *List
	// Folders names its subfolders, in natural order, and Links the files that are symbolic links.
	Folders, Links []string
}

// ReadFolder lists one directory, which may hold no input.
func ReadFolder(path string, options ListOptions) (*Folder, error) {
	f := &Folder{Files: new(List)}
	return f, f.read(File(path), options)
}

// read appends to f.Files. It asks the system about a single file only if that is a link or may be the output.
func (f *Folder) read(source Source, options ListOptions) error {
	dir, err := os.Open(source.Name)
	if err != nil {
		return err
	}
	defer dir.Close()
	separator := string(filepath.Separator)
	o := origin{folder: strings.TrimSuffix(source.Name, separator) + separator, source: Source{}.within(source)}
	chosen := selection{list: f.Files, options: options}
	for err == nil {
		var entries []fs.DirEntry
		entries, err = dir.ReadDir(1024)
		for _, entry := range entries {
			if err := f.add(&chosen, o, entry); err != nil {
				return err
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	slices.SortFunc(f.Folders, CompareNatural)
	if len(f.Folders) > 0 && options.mentions() {
		f.Files.notef("%s: its subfolders, such as %s, were not read; name them to have them read", o.folder, f.Folders[0])
	}
	return chosen.finish(o.folder)
}

func (f *Folder) add(chosen *selection, o origin, entry fs.DirEntry) error {
	name, kind := entry.Name(), entry.Type()
	isLink := kind&fs.ModeSymlink != 0
	var info fs.FileInfo
	if isLink || chosen.options.Output != nil {
		if info, _ = os.Stat(o.folder + name); info != nil { // Open reports a broken link.
			kind = info.Mode().Type()
		}
	}
	switch {
	case kind.IsDir():
		f.Folders = append(f.Folders, name)
	case kind&^fs.ModeSymlink != 0:
		if chosen.options.matches(name) {
			return fmt.Errorf("%s is not a regular file; a pipe is read only if it is named", o.folder+name)
		}
	case os.SameFile(info, chosen.options.Output):
		if chosen.options.matches(name) {
			f.Files.notef("%s is the output, so what it held was not read", o.folder+name)
		}
	case chosen.offer(o, name) && isLink:
		f.Links = append(f.Links, name)
	}
	return nil
}

// matches reports whether a file has a wanted extension.
func (o ListOptions) matches(name string) bool {
	plain := trimCompression(name)
	return o.Extensions != nil && isZip(name) || slices.ContainsFunc(o.Extensions, func(ext string) bool { return hasSuffixFold(plain, ext) })
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// A selection picks the inputs among the files of one folder or archive.
type selection struct {
	list             *List
	options          ListOptions
	matching, others []entry
}

// offer reports whether the file may become an input.
func (s *selection) offer(o origin, name string) bool {
	switch base := path.Base(name); {
	case strings.HasPrefix(base, "._"): // macOS keeps a file's attributes in such a twin.
		return false
	case s.options.matches(name):
		s.matching = append(s.matching, s.list.newEntry(o, name))
	case base[0] != '.' && s.options.mentions():
		s.others = append(s.others, s.list.newEntry(o, name))
		return s.options.takesAny()
	default:
		return false
	}
	return true
}

// finish appends the chosen files to the list in natural order, with each zip archive's files in its place.
func (s *selection) finish(folder string) error {
	l, chosen := s.list, s.matching
	if len(chosen) == 0 && s.options.takesAny() {
		chosen = s.others
	} else if len(s.others) > 0 {
		l.sort(s.others)
		l.notef("%s: files that do not end in %s were not read: %d, such as %s; name them to have them read",
			folder, strings.Join(s.options.Extensions, " or "), len(s.others), l.name(s.others[0]))
	}
	l.sort(chosen)
	l.entries = slices.Grow(l.entries, len(chosen))
	for _, e := range chosen {
		name, source := l.name(e), l.origins[e.origin].source
		if plain := trimCompression(name); plain != name && s.holds(chosen, plain) {
			return fmt.Errorf("%s holds both %s and %s, whose rows would count twice; remove one, or name the files to read", folder, plain, name)
		}
		if !isZip(name) || source.member != nil {
			l.entries = append(l.entries, e)
			continue
		}
		source.Name = folder + name
		if err := l.addZip(source, s.options); err != nil {
			return err
		}
	}
	return nil
}

func (s *selection) holds(sorted []entry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(e entry, name string) int { return CompareNatural(s.list.name(e), name) })
	return found
}
