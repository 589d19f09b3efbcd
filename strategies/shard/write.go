package shard

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

// save writes a shard's file. The partial is nil if the shard has failed.
func save[R any](ctx context.Context, store Store, h header, partial Partial[R], complete bool) error {
	var (
		overflow overflowFile
		streams  [1 + Shares]streamWriter
		writers  []io.Writer
	)
	defer overflow.close()
	for i := range streams {
		streams[i].overflow, writers = &overflow, append(writers, &streams[i])
	}
	if partial != nil {
		if err := partial.Write(ctx, writers[0], writers[1:], complete); err != nil {
			return err
		}
	}
	return store.Write(ctx, h.Shard.fileName(), func(w io.Writer) error {
		out, offset := bufio.NewWriterSize(w, frameSize), int64(prefixSize)
		out.Write(binary.LittleEndian.AppendUint32([]byte(magic), Version))
		for i := range streams {
			err := streams[i].eachFrame(func(data []byte) {
				h.Frames[i] = append(h.Frames[i], frame{offset, len(data), crc32.ChecksumIEEE(data)})
				offset += int64(len(data))
				out.Write(data)
			})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		var encoded bytes.Buffer
		h.Finished = time.Now()
		if err := gob.NewEncoder(&encoded).Encode(h); err != nil {
			return err
		}
		trailer := binary.LittleEndian.AppendUint32(nil, uint32(encoded.Len()))
		out.Write(encoded.Bytes())
		out.Write(binary.LittleEndian.AppendUint32(trailer, crc32.ChecksumIEEE(encoded.Bytes())))
		return out.Flush()
	})
}

// An overflowFile holds the streams' full frames until each stream can be written in one piece. Few groups never need it.
type overflowFile struct {
	once sync.Once
	file *spill.File
	err  error
}

func (o *overflowFile) append(data []byte) (offset int64, err error) {
	if o.once.Do(func() { o.file, o.err = new(spill.Dir).Create() }); o.err != nil {
		return 0, o.err
	}
	return o.file.Append(data)
}

func (o *overflowFile) close() { o.file.Close() }

// A streamWriter cuts a stream into frames.
type streamWriter struct {
	overflow *overflowFile
	full     []int64 // offsets in the overflow
	last     []byte
}

func (s *streamWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := min(len(rest), frameSize-len(s.last))
		if s.last, rest = append(s.last, rest[:n]...), rest[n:]; len(s.last) == frameSize {
			offset, err := s.overflow.append(s.last)
			if err != nil {
				return 0, err
			}
			s.full, s.last = append(s.full, offset), s.last[:0]
		}
	}
	return len(data), nil
}

func (s *streamWriter) eachFrame(do func(data []byte)) error {
	var buf []byte
	for _, offset := range s.full {
		buf = slices.Grow(buf[:0], frameSize)[:frameSize]
		if _, err := s.overflow.file.ReadAt(buf, offset); err != nil {
			return err
		}
		do(buf)
	}
	if len(s.last) > 0 {
		do(s.last)
	}
	return nil
}
