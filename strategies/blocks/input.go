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
	"strings"
)

// Input is one open file or stream, seen as plain UTF-8 text.
type Input struct {
	// Name stands for the input in messages.
	Name string

	stream io.Reader
	ahead  []byte // bytes taken from stream and not yet consumed
	ended  bool
	// mayBlock says that a read can wait for ever, as one from a pipe can.
	mayBlock bool
	// line and offset are where the unconsumed text starts.
	line, offset int64

	// file is set while the text is the own bytes of a regular file or an object, from offset to end.
	file io.ReaderAt
	end  int64
	// regular is the regular file behind the text, whatever filters lie between. It had size bytes when opened.
	regular *os.File
	size    int64

	span       *span // the source's range, until a scan enters it
	afterRange int64 // the bytes between the range's end and the file's
	endLine    *int64
	direct     *directOutcome // that of the scan's plan
	progress   *Progress      // nil once a filter's input is counted instead
	compressed bool
	decoded    bool
	closers    []func()
}

// Open opens a single input; [ListInputs] finds those of a folder. It undoes gzip, zstd, xz and bzip2, refuses
// known binary formats, drops a byte order mark, and decodes the text if that mark or the name of an encoding asks for it.
func Open(ctx context.Context, source Source, encoding string) (*Input, error) {
	in := &Input{Name: source.Name, line: 1, span: source.span, progress: source.Progress}
	err := in.openStream(ctx, source)
	if err == nil {
		err = in.decompress(ctx, source)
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

// Raw opens a single input's bytes as they are, with nothing undone. A read that waits ends with ctx.
func (s Source) Raw(ctx context.Context) (io.ReadCloser, error) {
	in := &Input{Name: s.Name}
	if err := in.openStream(ctx, s); err != nil {
		in.Close()
		return nil, err
	}
	return rawBytes{cancellableText{ctx, in}}, nil
}

type rawBytes struct{ cancellableText }

func (r rawBytes) Close() error {
	r.in.Close()
	return nil
}

func (in *Input) openStream(ctx context.Context, source Source) (err error) {
	switch in.stream = source.stream; {
	case source.parts != nil || source.remote != nil:
		return fmt.Errorf("%s: only one input can be opened at a time", in.Name)
	case source.object != nil:
		return in.openObject(ctx, *source.object)
	case source.member != nil:
		in.compressed = true
		in.stream, err = in.openMember(source.member)
		return err
	case source.stream == nil:
		file, err := openFile(ctx, source.Name)
		if err != nil {
			return err
		}
		in.stream, in.closers = file, append(in.closers, func() { _ = file.Close() })
	}
	switch stream := in.stream.(type) {
	case *os.File:
		return in.inspect(stream)
	case *bytes.Reader, *strings.Reader:
	default:
		in.mayBlock = true
	}
	return nil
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
func (in *Input) inspect(file *os.File) error {
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name a file", in.Name)
	case info.Mode().IsRegular() && info.Size() > 0: // Files in /proc have text but no size.
		in.file, in.regular, in.size = file, file, info.Size()
		offset, err := file.Seek(0, io.SeekCurrent)
		in.narrow(min(offset, in.size), in.size)
		return err
	case info.Mode()&fs.ModeNamedPipe != 0:
		widenPipe(file)
	}
	in.mayBlock = true
	return nil
}

// narrow makes the text the file's bytes from start to end, so what is appended from now on is left out.
func (in *Input) narrow(start, end int64) {
	in.offset, in.end = start, end
	in.stream, in.ahead, in.ended = io.NewSectionReader(in.file, start, end-start), nil, false
}

// Close releases the input.
func (in *Input) Close() {
	for _, closer := range slices.Backward(in.closers) {
		closer()
	}
	in.closers = nil
}

// Size returns how many bytes of text are left to scan, if that can be known.
func (in *Input) Size() (size int64, known bool) {
	if in.file == nil {
		return 0, false
	}
	return in.end - in.offset, true
}

// File returns the regular file whose bytes from start to end are the unconsumed text, or nil if there is none.
func (in *Input) File() (file *os.File, start, end int64) {
	file, _ = in.file.(*os.File)
	return file, in.offset, in.end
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
	in.progress.add(n)
}

// Filter passes the rest of the input through wrap. From then on it is a stream.
func (in *Input) Filter(wrap func(io.Reader) io.Reader) {
	rest := in.rest()
	if in.progress != nil {
		rest, in.progress = countedReader{rest, in.progress}, nil
	}
	in.stream = wrap(rest)
	in.ahead, in.ended, in.file = nil, false, nil
}

func (in *Input) rest() io.Reader {
	if in.ended {
		return bytes.NewReader(in.ahead)
	}
	return io.MultiReader(bytes.NewReader(in.ahead), in.stream)
}

// read fills buf from the stream, or less at its end. A read that may block runs aside, and is left behind on cancellation.
func (in *Input) read(ctx context.Context, buf []byte) (int, error) {
	if in.ended {
		return 0, nil
	}
	var n int
	var err error
	if in.mayBlock {
		done := make(chan struct{})
		go func() {
			defer close(done)
			n, err = readFull(in.stream, buf)
		}()
		select {
		case <-done:
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	} else {
		n, err = readFull(in.stream, buf)
	}
	if in.ended = errors.Is(err, io.EOF); err != nil && !in.ended {
		return 0, in.readError(err)
	}
	return n, nil
}

// readFull is [io.ReadFull], which would report a short input and a cut-off gzip stream alike.
func readFull(r io.Reader, buf []byte) (n int, err error) {
	for n < len(buf) && err == nil {
		var got int
		got, err = r.Read(buf[n:])
		n += got
	}
	return n, err
}

func (in *Input) readError(err error) error {
	_, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s is cut off, or has a few stray bytes at its end (%w); copy or compress it again", in.Name, err)
	case in.compressed && !fromSystem && !errors.Is(err, ErrWindow) && !errors.Is(err, errLongTail):
		return fmt.Errorf("%s %w, or has other data after its end (%w); copy or compress it again", in.Name, ErrDamaged, err)
	}
	return fmt.Errorf("reading %s: %w", in.Name, err)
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
