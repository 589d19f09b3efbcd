// read=bufio: read the input from front to back into reused buffers. It works
// on any stream, but only one core at a time can be copying from the kernel.

package blocks

import "context"

type streamChunker struct {
	in   *Input
	size int
}

func readStream(in *Input, chunkSize int) (chunker, error) {
	return &streamChunker{in: in, size: chunkSize}, nil
}

func (s *streamChunker) next(ctx context.Context) (func() (chunk, error), error) {
	c := pooledChunk(s.size)
	n, err := s.in.fill(ctx, c.buf[c.start:])
	if err != nil {
		return nil, err // the chunk is not released: a read that was left behind may still fill it
	}
	if n == 0 {
		c.release()
		return nil, nil
	}
	c.buf = c.buf[:c.start+n]
	return func() (chunk, error) { return c, nil }, nil
}

func (s *streamChunker) close() error { return nil }
