// read=bufio: a bufio.Reader takes the input from front to back. It works on
// any stream, but only one core at a time can be copying from the kernel.

package blocks

import (
	"bufio"
	"context"
	"errors"
	"io"
)

type streamChunker struct {
	source *cancellableText
	text   *bufio.Reader
	size   int
}

func newStreamChunker(in *Input, chunkSize int) *streamChunker {
	source := &cancellableText{in: in}
	return &streamChunker{source, bufio.NewReader(source), chunkSize}
}

func readStream(in *Input, chunkSize int) (Chunker, error) {
	return newStreamChunker(in, chunkSize), nil
}

func (s *streamChunker) Next(ctx context.Context) (func() (Chunk, error), error) {
	s.source.ctx = ctx
	c := NewChunk(s.size)
	n, err := readFull(s.text, c.Bytes())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err // The chunk is not released: a read that was left behind may still fill it.
	}
	if n == 0 {
		c.Release()
		return nil, nil
	}
	c.Buf = c.Buf[:c.Start+n]
	return func() (Chunk, error) { return c, nil }, nil
}

func (s *streamChunker) Close() error { return nil }

// cancellableText is the unconsumed text of an input.
type cancellableText struct {
	ctx context.Context
	in  *Input
}

func (t cancellableText) Read(p []byte) (int, error) {
	if n := copy(p, t.in.ahead); n > 0 {
		t.in.ahead = t.in.ahead[n:]
		return n, nil
	}
	n, err := t.in.read(t.ctx, p)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return n, err
}
