package merge

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/form"
)

const (
	// batchBytes leaves room in a buffer for files that are larger than those before them.
	batchBytes    = bufferSize * 7 / 8
	maxBatchFiles = 128
	// maxReaders is more than a disk can keep busy, and bounds the memory of one output.
	maxReaders = 16
)

// A bufferedWriter lends its free space, as a [bufio.Writer] does.
type bufferedWriter interface {
	io.Writer
	AvailableBuffer() []byte
}

// inBatches has all workers read and check runs of files, and hands their rows to w in order.
func (j *job) inBatches(ctx context.Context, w bufferedWriter, progress *progress) error {
	if _, err := w.Write(j.form.Opening); err != nil {
		return err
	}
	readers := j.share
	if j.workers >= cores() {
		readers *= 2 // While some wait for their turn or for a cold disk, the others keep the cores busy.
	}
	batches := make([]batch, min(readers, maxReaders, j.inputs.Len()))
	for i := range batches {
		buffer, err := j.buffers.get()
		if err != nil {
			return err
		}
		defer j.buffers.put(buffer)
		batches[i] = batch{ctx: ctx, job: j, w: w, progress: progress, reader: j.form.NewReader(), buffer: buffer}
		defer batches[i].reader.Close()
	}
	order := ordered.Sequence{NoSpin: readers > j.share}
	next := 0
	return j.fanOut.Run(ctx, len(batches), func() (blocks.Job, error) {
		if next == j.inputs.Len() {
			return nil, nil
		}
		start, end, turn := next, min(next+progress.filesPerBatch(), j.inputs.Len()), order.Next()
		next = end
		return func(worker int) error { return batches[worker].run(start, end, turn) }, nil
	})
}

// progress counts the inputs so far, for a guess at the size of the others.
type progress struct{ files, bytes atomic.Int64 }

func (p *progress) bytesPerFile() int64 { return p.bytes.Load() / max(p.files.Load(), 1) }

func (p *progress) filesPerBatch() int {
	return int(max(min(batchBytes/(p.bytesPerFile()+1), p.files.Load(), maxBatchFiles), 1))
}

// A batch holds the rows of one worker's files until its turn comes. It is their [form.Destination].
type batch struct {
	ctx      context.Context
	job      *job
	w        bufferedWriter
	progress *progress
	reader   *form.Reader
	turn     ordered.Turn

	// pieces lie in buffer[:used], with the files' headers between them.
	buffer []byte
	used   int
	pieces [][]byte
	bytes  int64
}

func (b *batch) run(start, end int, turn ordered.Turn) (err error) {
	b.turn, b.bytes = turn, 0
	for i := start; i < end && err == nil; i++ {
		err = b.reader.Send(b.ctx, i, b)
	}
	b.progress.bytes.Add(b.bytes)
	b.progress.files.Add(int64(end - start))
	// Even a failure waits for its turn, so that the error is that of the first bad file.
	return turn.Do(b.ctx, func() error {
		if err := cmp.Or(b.reader.CheckEncodings(), err); err != nil {
			return err
		}
		return b.flush()
	})
}

// flush waits for the batch's turn, and keeps it.
func (b *batch) flush() error {
	err := b.turn.Wait(b.ctx)
	for i := 0; i < len(b.pieces) && err == nil; i++ {
		_, err = b.w.Write(b.pieces[i])
	}
	b.pieces, b.used = b.pieces[:0], 0
	return err
}

func (b *batch) free() []byte { return b.buffer[b.used:] }

// Buffer lets a file be read to where its rows can stay.
func (b *batch) Buffer(size int64) (buffer []byte, headSize int, err error) {
	if b.used > 0 && size+form.Spare > int64(len(b.free())) {
		err = b.flush()
	}
	buffer = b.free()[:len(b.free())-form.Spare]
	return buffer, len(buffer), err
}

func (b *batch) Copy(body *form.Body) error {
	if !body.InBuffer() {
		body.Space = b.w.AvailableBuffer // Once it has the turn, a long file is read to where it is written from.
		return body.Blocks(b.writeThrough)
	}
	return body.Blocks(func(rows []byte) error {
		b.keep(rows)
		return nil
	})
}

func (b *batch) Write(rows []byte) (int, error) {
	if len(rows) > len(b.free()) {
		return len(rows), b.writeThrough(rows)
	}
	b.keep(append(b.free()[:0], rows...))
	return len(rows), nil
}

// keep takes rows that lie in the free part of the buffer.
func (b *batch) keep(rows []byte) {
	b.pieces, b.bytes = append(b.pieces, rows), b.bytes+int64(len(rows))
	b.used = cap(b.buffer) - cap(rows) + len(rows)
}

func (b *batch) writeThrough(rows []byte) error {
	b.progress.bytes.Add(int64(len(rows)))
	if err := b.flush(); err != nil {
		return err
	}
	_, err := b.w.Write(rows)
	return err
}

func (b *batch) Workers() (int, error) { return b.job.share, b.flush() }
