// copy=offsets: once the headers are checked, the place of every byte in the
// output is known. So its space is allocated ahead, and all workers fill and
// write chunks of it at once. The price is opening each larger file twice.

package merge

import (
	"cmp"
	"context"

	"github.com/bulkbench/bulkbench/strategies/outfile"
)

const (
	// maxWriters is more than a disk can keep busy, and bounds the memory of one merge.
	maxWriters = 16
	// maxReserve bounds the harm of a wrong guess at the output's size.
	maxReserve = 256 << 20
)

func copyAtOffsets(ctx context.Context, m *merger) error {
	if m.out.file == nil {
		return m.inChunks(ctx, m.cores, newOrderedSink(m.out))
	}
	return m.inChunks(ctx, m.cores, &fileSink{file: m.out.file})
}

// A sink takes the chunks of an output.
type sink interface {
	// prepare is called for each full chunk in turn, with a guess at the size of the
	// output. It returns what a worker calls, with any error from filling the chunk, to write it.
	prepare(offset, expected int64) func(chunk []byte, err error) error
	// finish writes what is left once the full chunks are written.
	finish(rest []byte, offset int64) error
}

// fileSink writes chunks in any order.
type fileSink struct {
	file     *outfile.File
	reserved int64
}

func (s *fileSink) prepare(offset, expected int64) func([]byte, error) error {
	if offset >= s.reserved {
		size := (min(max(expected-offset, 1), maxReserve) + chunkSize - 1) / chunkSize * chunkSize
		s.file.Reserve(offset, size)
		// Writes that extend a file take turns, so give it its size now. That may be too large, and need not succeed.
		s.reserved = offset + size
		_ = s.file.Truncate(s.reserved)
	}
	return func(chunk []byte, err error) error {
		if err != nil {
			return err
		}
		_, err = s.file.WriteAt(chunk, offset)
		s.file.StartWriteback(offset, chunkSize)
		return err
	}
}

func (s *fileSink) finish(rest []byte, offset int64) error {
	if _, err := s.file.WriteAt(rest, offset); err != nil || s.reserved == 0 {
		return err
	}
	return s.file.Truncate(offset + int64(len(rest)))
}

// orderedSink is for a writer that has no offsets. Chunks are filled in parallel, and written in turn.
type orderedSink struct {
	out *output
	// previous yields the outcome of the latest chunk.
	previous chan error
}

func newOrderedSink(out *output) *orderedSink {
	s := &orderedSink{out: out, previous: make(chan error, 1)}
	s.previous <- nil
	return s
}

func (s *orderedSink) prepare(_, _ int64) func([]byte, error) error {
	previous, done := s.previous, make(chan error, 1)
	s.previous = done
	return func(chunk []byte, err error) error {
		if err = cmp.Or(<-previous, err); err == nil {
			_, err = s.out.Write(chunk)
		}
		done <- err
		return err
	}
}

func (s *orderedSink) finish(rest []byte, _ int64) error {
	_, err := s.out.Write(rest)
	return err
}
