// read=pread: each worker reads its own chunk at its own offset. All cores
// copy at once, into buffers that stay in cache, but every byte is copied.

package blocks

import (
	"context"
	"io"
)

type offsetChunker struct {
	file    io.ReaderAt
	extents extents
}

func newOffsetChunker(in *Input, chunkSize int) offsetChunker {
	return offsetChunker{in.file, extents{in.offset, in.end, int64(chunkSize)}}
}

func readAtOffsets(in *Input, chunkSize int) (Chunker, error) {
	return new(newOffsetChunker(in, chunkSize)), nil
}

func (o *offsetChunker) Next(context.Context) (func() (Chunk, error), error) {
	offset, size := o.extents.take()
	if size == 0 {
		return nil, nil
	}
	return func() (Chunk, error) { return o.read(offset, size) }, nil
}

func (o *offsetChunker) read(offset int64, size int) (Chunk, error) {
	c := NewChunk(size)
	_, err := o.file.ReadAt(c.Bytes(), offset)
	return c, err
}

func (o *offsetChunker) Close() error { return nil }
