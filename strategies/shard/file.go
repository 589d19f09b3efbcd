package shard

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A partial result's file holds, in this order:
//
//	magic, and the version as 4 bytes
//	the summary and then each share, cut into frames
//	the header, as a gob, which lists the frames with their checksums
//	the header's length and checksum, as 4 bytes each
//
// Numbers are little-endian, and checksums are CRC-32.
const (
	magic = "bulkbench partial\n"
	// Version is that of the files that this package writes.
	Version = 1

	prefixSize  = len(magic) + 4
	trailerSize = 8
	frameSize   = 64 << 10
)

// ErrDamaged matches the error of a partial result that is cut short or changed.
var ErrDamaged = errors.New("is damaged")

// A frame is a piece of one stream. Stream 0 is the summary, and the rest are the shares.
type frame struct {
	Offset   int64
	Length   int
	Checksum uint32
}

// A partialFile is a shard's file, open for reading.
type partialFile struct {
	header
	blocks.RandomAccess
	size int64
}

func openPartial(ctx context.Context, store Store, shard Shard) (*partialFile, error) {
	file, size, err := store.Open(ctx, shard.fileName())
	if err != nil {
		return nil, err
	}
	f := &partialFile{RandomAccess: file, size: size, header: header{Shard: shard, store: store.String()}}
	if err := f.readHeader(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func readHeader(ctx context.Context, store Store, shard Shard) (header, error) {
	file, err := openPartial(ctx, store, shard)
	if err != nil {
		return header{}, err
	}
	return file.header, file.Close()
}

func (f *partialFile) readHeader() error {
	prefix, err := f.read(0, prefixSize, nil)
	if err != nil {
		return err
	}
	if string(prefix[:len(magic)]) != magic {
		return f.damaged("it does not start as a partial result does")
	}
	if version := binary.LittleEndian.Uint32(prefix[len(magic):]); version != Version {
		return fmt.Errorf("%s has format %d, and this program reads format %d; use a newer one, or run the shard again", f.name(), version, Version)
	}
	trailer, err := f.read(f.size-trailerSize, trailerSize, nil)
	if err != nil {
		return err
	}
	length := int(binary.LittleEndian.Uint32(trailer))
	encoded, err := f.readFrame(frame{f.size - trailerSize - int64(length), length, binary.LittleEndian.Uint32(trailer[4:])}, nil)
	if err != nil {
		return err
	}
	h := header{store: f.store}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&h); err != nil {
		return f.damaged(err.Error())
	}
	if h.Shard != f.Shard || h.Through < h.Shard.Index || h.Through > h.Shard.Count {
		return f.damaged(fmt.Sprintf("it holds shard %v", h.Shard))
	}
	f.header = h
	return nil
}

func (f *partialFile) read(offset int64, length int, buf []byte) ([]byte, error) {
	if offset < 0 || length < 0 || int64(length) > f.size-offset {
		return nil, f.damaged("it is cut short")
	}
	buf = append(buf[:0], make([]byte, length)...)
	_, err := io.ReadFull(io.NewSectionReader(f, offset, int64(length)), buf)
	return buf, err
}

func (f *partialFile) readFrame(at frame, buf []byte) ([]byte, error) {
	data, err := f.read(at.Offset, at.Length, buf)
	if err == nil && crc32.ChecksumIEEE(data) != at.Checksum {
		return nil, f.damaged("a checksum does not match")
	}
	return data, err
}

func (f *partialFile) damaged(how string) error {
	return fmt.Errorf("%s %w: %s; run that shard again", f.name(), ErrDamaged, how)
}

// verify reads every frame.
func (f *partialFile) verify() error {
	for stream := range f.Frames {
		if _, err := io.Copy(io.Discard, f.stream(stream)); err != nil {
			return err
		}
	}
	return nil
}

func (f *partialFile) stream(number int) *streamReader {
	return &streamReader{file: f, frames: f.Frames[number]}
}

// A streamReader hands out no byte of a frame before its checksum has matched.
type streamReader struct {
	file        *partialFile
	frames      []frame
	buf, unread []byte
	err         error
}

func (s *streamReader) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		if len(s.frames) == 0 {
			s.buf = nil
			return 0, io.EOF
		}
		if s.buf, s.err = s.file.readFrame(s.frames[0], s.buf); s.err == nil {
			s.frames, s.unread = s.frames[1:], s.buf
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}
