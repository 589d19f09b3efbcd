// read=pread: each worker reads its own chunk at its own offset. All cores
// copy at once, into buffers that stay in cache, but every byte is copied.

package blocks

import "context"

type offsetChunker struct {
	in      *Input
	extents extents
}

func readAtOffsets(in *Input, chunkSize int) (chunker, error) {
	return &offsetChunker{in: in, extents: extents{in.offset, in.size, int64(chunkSize)}}, nil
}

func (o *offsetChunker) next(context.Context) (func() (chunk, error), error) {
	offset, size := o.extents.take()
	if size == 0 {
		return nil, nil
	}
	return func() (chunk, error) { return o.read(offset, size) }, nil
}

func (o *offsetChunker) read(offset int64, size int) (chunk, error) {
	c := pooledChunk(size)
	_, err := o.in.file.ReadAt(c.buf[c.start:], offset)
	return c, err
}

func (o *offsetChunker) close() error { return nil }
