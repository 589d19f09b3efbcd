// copy=offsets: all workers read and check files at once. Their rows are cut into
// chunks, whose space is allocated ahead and which are written side by side,
// each at its offset. The price is one more copy, from a worker's buffer to a chunk.

package merge

import (
	"bufio"
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// maxReserve bounds the harm of a wrong guess at the output's size.
const maxReserve = 256 << 20

func copyAtOffsets(ctx context.Context, j *job) error {
	return j.inChunks(ctx, j.share, func(chunk []byte, offset int64) error {
		_, err := j.out.file.WriteAt(chunk, offset)
		j.out.file.StartWriteback(offset, int64(len(chunk)))
		return err
	})
}

// inChunks has up to so many calls of write under way. The last chunk, the only one that is not full, is written alone.
func (j *job) inChunks(ctx context.Context, writers int, write func(chunk []byte, offset int64) error) error {
	if j.out.file == nil { // A caller's writer has no offsets.
		w := bufio.NewWriterSize(j.out, blockSize)
		return cmp.Or(j.inBatches(ctx, w, new(progress)), w.Flush())
	}
	first, err := j.buffers.get()
	if err != nil {
		return err
	}
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(min(writers, maxReaders))
	w := &chunkWriter{job: j, writes: writes, write: write, stopped: ctx.Err, chunk: first[:0]}
	err = j.inBatches(ctx, w, &w.progress)
	defer j.buffers.put(w.chunk[:bufferSize])
	if err := cmp.Or(writes.Wait(), err); err != nil {
		return err
	}
	j.out.size = w.offset + int64(len(w.chunk))
	if err := write(w.chunk, w.offset); err != nil || w.reserved == 0 {
		return err
	}
	return j.out.file.Truncate(j.out.size)
}

// A chunkWriter cuts what it is given into chunks.
type chunkWriter struct {
	*job
	writes   *errgroup.Group
	write    func(chunk []byte, offset int64) error
	stopped  func() error
	progress progress

	// chunk is the one being filled, which belongs at offset.
	chunk            []byte
	offset, reserved int64
}

func (w *chunkWriter) AvailableBuffer() []byte { return w.chunk[len(w.chunk):] }

func (w *chunkWriter) Write(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		free := w.chunk[len(w.chunk):bufferSize]
		more := min(len(p)-n, len(free))
		if &free[0] != &p[n] {
			copy(free, p[n:])
		}
		if w.chunk, n = w.chunk[:len(w.chunk)+more], n+more; len(w.chunk) == bufferSize {
			err = w.send()
		}
	}
	return n, err
}

func (w *chunkWriter) send() error {
	next, err := w.buffers.get()
	if err != nil {
		return err
	}
	chunk, offset := w.chunk, w.offset
	w.chunk, w.offset = next[:0], offset+bufferSize
	if offset >= w.reserved {
		w.reserve(offset)
	}
	w.writes.Go(func() error {
		defer w.buffers.put(chunk)
		return w.write(chunk, offset)
	})
	return w.stopped()
}

func (w *chunkWriter) reserve(offset int64) {
	expected := w.progress.bytesPerFile() * int64(w.inputs.Len())
	size := min(max(expected-offset, offset/8), maxReserve)/bufferSize*bufferSize + bufferSize
	w.out.file.Reserve(offset, size)
	// Writes that extend a file take turns, so give it its size now. That may be too large, and need not succeed.
	w.reserved = offset + size
	_ = w.out.file.Truncate(w.reserved)
}
