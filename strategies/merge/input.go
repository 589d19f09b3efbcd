package merge

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// An input is an open regular file. Whatever is appended to it from now on is left out.
type input struct {
	*os.File
	info fs.FileInfo
}

func openInput(path string) (input, error) {
	// Without O_NONBLOCK a named pipe would hang here, and os.OpenFile would spend four more system calls.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return input{}, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file; a pipe is read only if it is named", path)
	}
	if err != nil {
		_ = file.Close()
		return input{}, err
	}
	return input{file, info}, nil
}

// readAt fills p from bytes that the file had when it was opened.
func (in input) readAt(p []byte, offset int64) error {
	_, err := in.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		return in.shrank()
	}
	return err
}

// readHead returns up to size bytes from the start of the file, in buf if they fit.
func (in input) readHead(buf []byte, size int) ([]byte, error) {
	if size = int(min(int64(size), in.info.Size())); size > cap(buf) {
		buf = make([]byte, size)
	}
	return buf[:size], in.readAt(buf[:size], 0)
}

func (in input) shrank() error { return fmt.Errorf("%s: %w", in.Name(), blocks.ErrShrank) }

// checkSize is for after reads that would not notice a file that shrank.
func (in input) checkSize() error {
	now, err := in.Stat()
	if err == nil && now.Size() < in.info.Size() {
		return in.shrank()
	}
	return err
}

// A span is the part of a file that goes to the output as it is.
type span struct {
	path       string
	info       fs.FileInfo
	start, end int64
}

func (s span) len() int64 { return s.end - s.start }

// readInto opens the file anew, and fills p from the start of the span.
func (s span) readInto(p []byte) error {
	in, err := openInput(s.path)
	if err != nil {
		return err
	}
	defer in.Close()
	if !os.SameFile(in.info, s.info) {
		return fmt.Errorf("%s was replaced after its header was checked; run again once nothing is changing it", s.path)
	}
	return in.readAt(p, s.start)
}

// A bodyReader reads a span of an open file, and fails if the file ends before the span does.
type bodyReader struct {
	in   input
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
