package merge

import (
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

type status struct {
	size    int64
	regular bool
	id      identity
}

// An input is an open regular file. Whatever is appended to it from now on is left out.
type input struct {
	list  *list
	index int
	status

	handle  handle
	wrapped *os.File
}

func (l *list) open(i int) (*input, error) {
	in := new(input)
	return in, in.open(l, i)
}

// open lets a closed input stand for another file, which spares a small one an allocation.
func (in *input) open(l *list, i int) (err error) {
	*in = input{list: l, index: i}
	if in.handle, err = l.folder.open(l.prefix, l.names.at(i)); err != nil {
		return in.failure("open", err)
	}
	if in.status, err = in.handle.stat(); err != nil {
		err = in.failure("stat", err)
	} else if !in.regular {
		err = fmt.Errorf("%s is not a regular file; a pipe is read only if it is named", in.path())
	}
	if err != nil {
		in.close()
	}
	return err
}

func (in *input) path() string { return in.list.path(in.index) }

// file is for the libraries that need an os.File. It is closed with the input.
func (in *input) file() *os.File {
	if in.wrapped == nil {
		in.wrapped = in.handle.file(in.path())
	}
	return in.wrapped
}

// source offers the file from its start.
func (in *input) source() (blocks.Source, error) {
	_, err := in.file().Seek(0, io.SeekStart)
	return blocks.Stream(in.path(), in.file()), err
}

func (in *input) close() {
	if in.wrapped != nil {
		_ = in.wrapped.Close()
	} else {
		in.handle.close()
	}
}

// readAt fills p from bytes that the file had when it was opened.
func (in *input) readAt(p []byte, offset int64) error {
	for len(p) > 0 {
		n, err := in.handle.read(p, offset)
		if err != nil {
			return in.failure("read", err)
		} else if n == 0 {
			return in.shrank()
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

// readHead returns up to size bytes from the start of the file, in buf if they fit.
func (in *input) readHead(buf []byte, size int) ([]byte, error) {
	if size = int(min(int64(size), in.size)); size > cap(buf) {
		buf = make([]byte, size)
	}
	return buf[:size], in.readAt(buf[:size], 0)
}

// checkSize is for after reads that would not notice a file that shrank.
func (in *input) checkSize() error {
	now, err := in.handle.stat()
	if err != nil {
		return in.failure("stat", err)
	} else if now.size < in.size {
		return in.shrank()
	}
	return nil
}

func (in *input) shrank() error { return fmt.Errorf("%s: %w", in.path(), blocks.ErrShrank) }

func (in *input) failure(op string, err error) error {
	return &fs.PathError{Op: op, Path: in.path(), Err: err}
}

// A span is the part of an input that goes to the output as it is.
type span struct {
	index      int
	id         identity
	start, end int64
}

func (s span) len() int64 { return s.end - s.start }

// readSpan opens the file anew, and fills p from the start of the span.
func (l *list) readSpan(p []byte, s span) error {
	in, err := l.open(s.index)
	if err != nil {
		return err
	}
	defer in.close()
	if in.id != s.id {
		return fmt.Errorf("%s was replaced after its header was checked; run again once nothing is changing it", in.path())
	}
	return in.readAt(p, s.start)
}

// A bodyReader reads a span of an open file, and fails if the file ends before the span does.
type bodyReader struct {
	in   *input
	left span
}

func (r *bodyReader) Read(p []byte) (int, error) {
	if r.left.len() == 0 {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), r.left.len())]
	if err := r.in.readAt(p, r.left.start); err != nil {
		return 0, err
	}
	r.left.start += int64(len(p))
	return len(p), nil
}
