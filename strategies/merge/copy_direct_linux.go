// copy=direct: like copy=offsets, but with O_DIRECT the disk takes each chunk
// from our own memory. That saves a copy, and leaves the page cache to the inputs.
// The price is that a write waits for the disk, and the output is not cached for its next reader.

package merge

import (
	"context"
	"errors"

	"golang.org/x/sys/unix"
)

const needsLinux = ""

func copyDirect(ctx context.Context, m *merger) error {
	if m.out.file == nil {
		return copyAtOffsets(ctx, m)
	}
	// While one goroutine reads, the disk has one chunk to write and the next in its queue.
	return m.inChunks(ctx, 3*m.cores, &directSink{fileSink: fileSink{file: m.out.file}, m: m})
}

// directSink relies on full chunks being aligned, in memory and in the file, as O_DIRECT demands.
type directSink struct {
	fileSink
	m *merger
}

func (s *directSink) prepare(offset, expected int64) func([]byte, error) error {
	if offset == 0 {
		if err := s.setFlags(unix.O_DIRECT); err != nil {
			s.noteRefusal(err)
		}
	}
	write := s.fileSink.prepare(offset, expected)
	return func(chunk []byte, fillErr error) error {
		err := write(chunk, fillErr)
		// Some file systems take the flag and then refuse the write. A write that is cut short at a
		// limit is refused too, for being unaligned, and only a plain one tells the real cause.
		if fillErr == nil && errors.Is(err, unix.EINVAL) && s.setFlags(0) == nil {
			s.noteRefusal(unix.EINVAL)
			return write(chunk, nil)
		}
		return err
	}
}

func (s *directSink) noteRefusal(err error) {
	s.m.notef("O_DIRECT was refused (%v), so the output went through the page cache", err)
}

func (s *directSink) finish(rest []byte, offset int64) error {
	if err := s.setFlags(0); err != nil {
		return err
	}
	return s.fileSink.finish(rest, offset)
}

func (s *directSink) setFlags(flags int) error {
	_, err := unix.FcntlInt(s.file.Descriptor().Fd(), unix.F_SETFL, flags)
	return err
}
