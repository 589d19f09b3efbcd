package blocks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// A Source says where an input is. Make one with [File] or [Stream].
type Source struct {
	// Name stands for the input in messages.
	Name string
	// MaxWindow, if not zero, refuses zstd input that needs more bytes of memory to decompress.
	MaxWindow int64

	stream io.Reader
}

// File is the file at path, which may be a named pipe.
func File(path string) Source { return Source{Name: path} }

// Stream is the rest of r, which is never closed.
func Stream(name string, r io.Reader) Source { return Source{Name: name, stream: r} }

// Input is an open source, seen as plain UTF-8 text.
type Input struct {
	// Name stands for the input in messages.
	Name string

	stream io.Reader
	ahead  []byte // bytes taken from stream and not yet consumed
	ended  bool
	line   int64

	// file is set while the text is a regular file's own bytes, from offset to size.
	file         *os.File
	offset, size int64

	regular *os.File // the regular file behind the text, whatever filters lie between
	decoded bool
	closers []func()
}

// Open opens a source. It undoes gzip and zstd, drops a byte order mark, and
// decodes the text if that mark or the name of an encoding asks for it.
func Open(ctx context.Context, source Source, encoding string) (*Input, error) {
	in := &Input{Name: source.Name, stream: source.stream, line: 1}
	if in.stream == nil {
		file, err := openFile(ctx, source.Name)
		if err != nil {
			return nil, err
		}
		in.stream = file
		in.closers = append(in.closers, func() { _ = file.Close() })
	}
	err := in.inspect()
	if err == nil {
		err = in.decompress(ctx, source.MaxWindow)
	}
	if err == nil {
		err = in.decode(ctx, encoding)
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// openFile opens a file aside, because a named pipe waits for a writer that may never come.
func openFile(ctx context.Context, path string) (*os.File, error) {
	var file *os.File
	opened := make(chan error)
	go func() {
		var err error
		file, err = os.Open(path)
		select {
		case opened <- err:
		case <-ctx.Done():
			_ = file.Close() // a nil file only returns an error
		}
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// inspect notes a regular file, which can be read at offsets or mapped.
func (in *Input) inspect() error {
	file, ok := in.stream.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name a file", in.Name)
	case info.Mode()&fs.ModeNamedPipe != 0:
		widenPipe(file)
	case info.Mode().IsRegular() && info.Size() > 0: // files in /proc have text but no size
		in.file, in.regular, in.size = file, file, info.Size()
		in.offset, err = file.Seek(0, io.SeekCurrent)
		in.offset = min(in.offset, in.size)
		// Like the other ways of reading, a stream leaves out what is appended from now on.
		in.stream = io.LimitReader(file, in.size-in.offset)
	}
	return err
}

// Close releases the input.
func (in *Input) Close() {
	for _, closer := range slices.Backward(in.closers) {
		closer()
	}
}

// Size returns how many bytes of text are left to scan, if that can be known.
func (in *Input) Size() (size int64, known bool) {
	if in.file == nil {
		return 0, false
	}
	return in.size - in.offset, true
}

// Line returns the number of the line that the unconsumed text starts on.
func (in *Input) Line() int64 { return in.line }

// Peek returns the next n bytes without consuming them, or fewer at the end of the input.
func (in *Input) Peek(ctx context.Context, n int) ([]byte, error) {
	if size, known := in.Size(); known {
		n = int(min(int64(n), size))
	}
	if have := len(in.ahead); have < n {
		buf := slices.Grow(in.ahead, n-have+Padding)[:n]
		got, err := in.read(ctx, buf[have:])
		if err != nil {
			return nil, err
		}
		in.ahead = buf[:have+got]
	}
	return in.ahead[:min(n, len(in.ahead))], nil
}

// Skip consumes n bytes that Peek has returned.
func (in *Input) Skip(n int) {
	in.line += int64(bytes.Count(in.ahead[:n], []byte{'\n'}))
	in.ahead = in.ahead[n:]
	in.offset += int64(n)
}

// Filter passes the rest of the input through wrap. From then on it is a stream.
func (in *Input) Filter(wrap func(io.Reader) io.Reader) {
	in.stream = wrap(in.rest())
	in.ahead, in.ended, in.file = nil, false, nil
}

func (in *Input) rest() io.Reader {
	if in.ended {
		return bytes.NewReader(in.ahead)
	}
	return io.MultiReader(bytes.NewReader(in.ahead), in.stream)
}

// fill consumes len(buf) bytes, or fewer at the end of the input.
func (in *Input) fill(ctx context.Context, buf []byte) (int, error) {
	n := copy(buf, in.ahead)
	in.ahead = in.ahead[n:]
	more, err := in.read(ctx, buf[n:])
	return n + more, err
}

// read fills buf from the stream. A pipe may never answer, so a read that can
// block runs aside and is left behind on cancellation.
func (in *Input) read(ctx context.Context, buf []byte) (int, error) {
	if in.ended || len(buf) == 0 {
		return 0, nil
	}
	var n int
	var err error
	done := make(chan struct{})
	readFull := func() {
		defer close(done)
		// io.ReadFull would report a short input and a cut-off gzip stream alike.
		for n < len(buf) && err == nil {
			var got int
			got, err = in.stream.Read(buf[n:])
			n += got
		}
	}
	if in.regular != nil {
		readFull()
	} else {
		go readFull()
		select {
		case <-done:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	if in.ended = errors.Is(err, io.EOF); err != nil && !in.ended {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return 0, fmt.Errorf("%s is cut off (%w); copy or compress it again", in.Name, err)
		}
		return 0, fmt.Errorf("reading %s: %w", in.Name, err)
	}
	return n, nil
}

func (in *Input) checkSize() error {
	if in.regular == nil {
		return nil
	}
	info, err := in.regular.Stat()
	if err == nil && info.Size() < in.size {
		return fmt.Errorf("%s: %w", in.Name, ErrShrank)
	}
	return err
}
