package blocks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// ListOptions says which files a folder or zip archive stands for. The zero value takes all that are not hidden.
type ListOptions struct {
	// Extensions, such as ".csv", takes only the files that end in one, their compressed forms, and zip archives.
	Extensions []string
	// OrAll takes all files of a folder in which none has such an extension.
	OrAll bool
	// Mention has the list's notices tell of the files and subfolders that are left out, as OrAll also does.
	Mention bool
	// Sort puts the named paths in natural order too, unless one is a pipe.
	Sort bool
	// Output is the task's output file, if it exists. It is left out of folders, and naming it is an error.
	Output fs.FileInfo
}

func (o ListOptions) takesAny() bool { return o.OrAll || o.Extensions == nil }
func (o ListOptions) mentions() bool { return o.Mention || o.takesAny() }

// A List holds the inputs that a source stands for, in order.
type List struct {
	// Notices tells of files that were left out or reordered.
	Notices []option.Message

	// The names share one string. For millions of files that halves the
	// memory, and leaves the garbage collector no pointers to follow.
	names     strings.Builder
	entries   []entry
	origins   []origin
	selection *Selection
}

// An entry is an input whose name is names[start:end].
type entry struct{ start, end, origin uint32 }

// An origin is what entries have in common: their folder, and a source that lacks only its name.
type origin struct {
	folder string
	source Source
	pipe   bool
}

// ListInputs finds the inputs that source stands for. They keep the order in which they were
// named, and the files of a folder or zip archive come in natural order. A repeated path counts once.
func ListInputs(source Source, options ListOptions) (*List, error) {
	l := new(List)
	if err := l.addSource(source, options); err != nil {
		return nil, err
	}
	if l.Len() == 0 {
		return nil, noInput(source, options)
	}
	if source.parts != nil {
		// The name of a pipe says nothing of its place: shells number them downwards.
		if options.Sort && !slices.ContainsFunc(l.origins, func(o origin) bool { return o.pipe }) {
			l.sortNamed(*source.parts)
		}
		l.dropRepeats()
	}
	if source.Progress != nil {
		defer source.Progress.list.Store(l)
	}
	if source.choose != nil {
		return l, (*source.choose)(l)
	}
	return l, nil
}

func noInput(source Source, options ListOptions) error {
	if options.takesAny() {
		return fmt.Errorf("%w in %s; name the files, or the folders that hold them", ErrNoInput, source.Name)
	}
	return fmt.Errorf("%w in %s: none ends in %s; name the files, or the folders that hold them",
		ErrNoInput, source.Name, strings.Join(options.Extensions, " or "))
}

// Len returns the number of inputs.
func (l *List) Len() int { return len(l.entries) }

// At returns an input, for [Open].
func (l *List) At(i int) Source {
	source := l.origins[l.entries[i].origin].source
	source.Name, source.choose = l.path(l.entries[i]), nil
	if l.selection != nil {
		source.span = l.spanOf(i)
	}
	return source
}

// Split returns the two parts of an input's path. Folder is empty if the path was named, and else ends in a separator.
func (l *List) Split(i int) (folder, name string) {
	return l.origins[l.entries[i].origin].folder, l.name(l.entries[i])
}

// IsFile reports whether an input is a regular file that its path opens.
func (l *List) IsFile(i int) bool {
	o := &l.origins[l.entries[i].origin]
	return !o.pipe && o.source.IsPath()
}

// Reopens reports whether an input can be read more than once.
func (l *List) Reopens(i int) bool { return !l.origins[l.entries[i].origin].pipe }

// Compressed reports whether an input is a member of a zip archive, or is named like a compressed file.
func (l *List) Compressed(i int) bool {
	return l.origins[l.entries[i].origin].source.member != nil || IsCompressed(l.name(l.entries[i]))
}

// TextSize estimates how many bytes of text the inputs hold. With a pipe among them that is not known.
func (l *List) TextSize() (estimate int64, known bool) {
	first, end := l.selected()
	for i := first; i < end; i++ {
		size, known := l.At(i).textSize()
		if !known {
			return 0, false
		}
		estimate += size
	}
	return estimate, true
}

func (l *List) name(e entry) string { return l.names.String()[e.start:e.end] }
func (l *List) path(e entry) string { return l.origins[e.origin].folder + l.name(e) }

func (l *List) newEntry(o origin, name string) entry {
	if n := len(l.origins); n == 0 || o.source.stream != nil || l.origins[n-1] != o {
		l.origins = append(l.origins, o)
	}
	start := l.names.Len()
	l.names.WriteString(name)
	return entry{uint32(start), uint32(l.names.Len()), uint32(len(l.origins) - 1)}
}

func (l *List) notef(format string, args ...any) {
	l.Notices = append(l.Notices, option.Messagef(format, args...))
}

func (l *List) addSource(source Source, options ListOptions) error {
	if source.parts != nil {
		if source.span != nil {
			return errRangeOfSeveral(source)
		}
		for _, part := range *source.parts {
			if err := l.addSource(part.within(source), options); err != nil {
				return err
			}
		}
		return nil
	}
	if source.remote != nil {
		return l.addRemoteFolder(source, options)
	}
	if source.object != nil && isZip(source.Name) {
		return l.addZip(source, options)
	}
	path, o := source.Name, origin{source: source, pipe: source.stream != nil}
	o.source.Name = ""
	if source.IsPath() {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return err
		case os.SameFile(info, options.Output):
			return fmt.Errorf("%s is the output, so it cannot be an input too; leave it out, or name its folder instead", path)
		case source.span != nil && (info.IsDir() || isZip(path)):
			return errRangeOfSeveral(source)
		case info.IsDir():
			return (&Folder{Files: l}).read(source, options)
		case isZip(path):
			return l.addZip(source, options)
		}
		o.pipe = !info.Mode().IsRegular()
	}
	l.entries = append(l.entries, l.newEntry(o, path))
	return nil
}

func errRangeOfSeveral(source Source) error {
	return errors.New(source.Name + " stands for several files, so it has no byte ranges; take the range of one file")
}

func (l *List) sort(entries []entry) {
	slices.SortFunc(entries, func(a, b entry) int {
		if a.origin == b.origin {
			return CompareNatural(l.name(a), l.name(b))
		}
		return CompareNatural(l.path(a), l.path(b))
	})
}

// sortNamed says so if it changes an order that looks chosen, and not like that of a shell's pattern.
func (l *List) sortNamed(named []Source) {
	l.sort(l.entries)
	sortedBy := func(compare func(a, b string) int) bool {
		return slices.IsSortedFunc(named, func(a, b Source) int { return compare(a.Name, b.Name) })
	}
	ignoringCase := func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
	if !sortedBy(CompareNatural) && !sortedBy(strings.Compare) && !sortedBy(ignoringCase) {
		l.notef("the inputs were taken in natural order, starting with %s; %v takes them as named", l.path(l.entries[0]), option.Name("KeepOrder"))
	}
}

// dropRepeats keeps overlapping arguments from doubling rows, however their
// folders are spelled. Two names for one file, such as hard links, are two inputs.
func (l *List) dropRepeats() {
	type place struct{ folder, name string }
	seen, realFolders := make(map[place]bool, l.Len()), map[string]string{}
	l.entries = slices.DeleteFunc(l.entries, func(e entry) bool {
		if source := l.origins[e.origin].source; source.stream != nil || source.span != nil {
			return false
		}
		folder, name := filepath.Split(l.path(e))
		if isRemote(folder) {
			realFolders[folder] = folder
		} else if realFolders[folder] == "" {
			realFolders[folder] = RealPath(folder)
		}
		at := place{realFolders[folder], name}
		repeat := seen[at]
		if seen[at] = true; repeat {
			l.notef("%s is named more than once, and was read once", l.path(e))
		}
		return repeat
	})
}

// RealPath returns the absolute path with no links in it. What does not exist of it stays as it is.
func RealPath(path string) string {
	if here, err := os.Getwd(); err == nil && filepath.VolumeName(path) == "" && (path == "" || !os.IsPathSeparator(path[0])) {
		path = here + string(filepath.Separator) + path // Join would get "link/.." wrong.
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if parent == "" || name == "" {
		return path
	}
	return filepath.Join(RealPath(parent), name)
}
