package blocks

import (
	"cmp"
	"io"
	"io/fs"
	"os"
)

// A Source says where the input is. Make one with [File], [Files], [Stream] or [Join].
type Source struct {
	// Name stands for the input in messages.
	Name string
	// MaxWindow, if not zero, refuses with [ErrWindow] input that needs more bytes of memory to decompress.
	MaxWindow int64
	// Inflate decodes gzip. Nil is the fastest. A task sets it to [Plan.Inflate].
	Inflate *Inflater
	// Progress, if set, counts what is read.
	Progress *Progress

	stream io.Reader
	parts  *[]Source
	member *zipMember
	object *Object
	remote *remoteFolder
	span   *span
	choose *func(*List) error
}

// A span is the bytes from start up to end.
type span struct {
	start, end int64
	// line and endLine are those of a [Selection].
	line    int64
	endLine *int64
}

// File is the file or named pipe at path. A folder or a zip archive stands for its files.
func File(path string) Source { return Source{Name: path} }

// Files stands for several paths, each as in [File].
func Files(paths ...string) Source {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i] = File(path)
	}
	return Join(sources...)
}

// Stream is the rest of r, which is never closed.
func Stream(name string, r io.Reader) Source { return Source{Name: name, stream: r} }

// Join stands for several sources, one after another.
func Join(sources ...Source) Source {
	switch len(sources) {
	case 0:
		return Source{Name: "an empty list", parts: &sources}
	case 1:
		return sources[0]
	}
	return Source{Name: sources[0].Name + " and the other inputs", parts: &sources}
}

// Range narrows a file to the lines that start at offsets from start up to end. The header
// is still read from the top. Ranges that cover a file give each of its records once, unless
// one ends inside quotes, which fails with [ErrRangeInQuotes]. A file that can only be read
// from front to back, such as a compressed one, falls whole to the range that holds offset zero.
func (s Source) Range(start, end int64) Source {
	s.span = &span{start: start, end: end}
	return s
}

// within returns s with the settings that it lacks taken from outer, which stands for it.
func (s Source) within(outer Source) Source {
	s.MaxWindow, s.Inflate = cmp.Or(s.MaxWindow, outer.MaxWindow), cmp.Or(s.Inflate, outer.Inflate)
	s.Progress = cmp.Or(s.Progress, outer.Progress)
	return s
}

// IsPath reports whether the source is opened by its name.
func (s Source) IsPath() bool {
	return s.stream == nil && s.parts == nil && s.member == nil && s.object == nil && s.remote == nil
}

// usualCompression is about how much smaller compression makes logs and CSV files.
const usualCompression = 8

// textSize estimates how much text one input holds. That of a pipe is not known.
func (s Source) textSize() (size int64, known bool) {
	var info fs.FileInfo
	if s.member != nil {
		info = s.member.file.FileInfo()
	} else if s.IsPath() {
		info, _ = os.Stat(s.Name) // Open reports the error.
	}
	switch {
	case s.object != nil:
		size = (*s.object).Size()
	case info == nil || !info.Mode().IsRegular():
		return 0, false
	default:
		size = info.Size()
	}
	if s.span != nil {
		size = max(min(s.span.end, size)-s.span.start, 0)
	}
	if IsCompressed(s.Name) {
		size *= usualCompression
	}
	return size, true
}
