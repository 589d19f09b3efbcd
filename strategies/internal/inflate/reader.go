// Package inflate reads gzip streams (RFC 1952) and the DEFLATE data in them (RFC 1951).
//
// It accepts and refuses what compress/gzip does, with the same errors, and also accepts
// zeros after the last member. A fast loop decodes the common symbols, in assembly or in
// Go. It stops near the end of a buffer and at anything unusual, where plain Go takes over.
package inflate

import (
	"compress/gzip"
	"errors"
	"hash/crc32"
	"io"
)

//go:generate go run -C asm . -out ../loop_amd64.s -stubs ../loop_amd64.go -pkg inflate

const (
	// windowSize is how far back a match may reach.
	windowSize = 32 << 10
	// The buffers stay in the second-level cache, from which the checksum and the caller then read.
	inputSize, outputSize = 64 << 10, windowSize + 256<<10
)

// A Reader decompresses all the members of a gzip stream, and verifies their checksums.
// The zero value is ready for Reset.
type Reader struct {
	decoder
	// header parses only the headers.
	header gzip.Reader

	// delivered is how much of the output Read has returned.
	delivered int
	members   int
	inMember  bool
	// checksum and size describe the member so far.
	checksum, size uint32
	err            error
}

// NewReader returns a reader of the stream in source. It reads ahead.
func NewReader(source io.Reader) *Reader {
	z := new(Reader)
	z.Reset(source)
	return z
}

// Reset starts on another stream, with the same memory.
func (z *Reader) Reset(source io.Reader) {
	if z.out == nil {
		z.in.buffer, z.out, z.fastLoop = make([]byte, inputSize), make([]byte, outputSize), bestLoop()
	}
	z.in = bitReader{source: source, buffer: z.in.buffer[:0]}
	z.written, z.delivered, z.members, z.inMember, z.err = 0, 0, 0, false, nil
}

// Read returns decompressed bytes. They are known to be right only once it has returned [io.EOF].
func (z *Reader) Read(p []byte) (int, error) {
	for z.delivered == z.written {
		if z.err != nil {
			return 0, z.err
		}
		z.err = z.decodeMore()
	}
	n := copy(p, z.out[z.delivered:z.written])
	z.delivered += n
	return n, nil
}

// decodeMore fills the output, or ends a member.
func (z *Reader) decodeMore() error {
	if z.inMember {
		z.slideWindow()
	} else if err := z.readHeader(); err != nil {
		return err
	}
	z.delivered = z.written
	ended, err := z.decode()
	fresh := z.out[z.delivered:z.written]
	z.checksum, z.size = crc32.Update(z.checksum, crc32.IEEETable, fresh), z.size+uint32(len(fresh))
	if err != nil || !ended {
		return err
	}
	return z.readTrailer()
}

func (z *Reader) readHeader() error {
	if z.members > 0 {
		if err := z.checkForEnd(); err != nil {
			return err
		}
	}
	if err := z.header.Reset(&z.in); err != nil {
		return unexpected(err)
	}
	z.members++
	z.inMember, z.checksum, z.size = true, 0, 0
	z.restart()
	return nil
}

// checkForEnd returns nil if a member may follow, and [io.EOF] if nothing does but the zeros that pad a tape block.
func (z *Reader) checkForEnd() error {
	if z.in.peek()&0xff != 0 {
		return nil
	}
	for {
		if c, err := z.in.ReadByte(); err != nil {
			return err
		} else if c != 0 {
			return gzip.ErrHeader
		}
	}
}

func (z *Reader) readTrailer() error {
	z.inMember = false
	z.in.alignToByte()
	checksum, size := z.in.take(32), z.in.take(32)
	if err := z.in.overrun(); err != nil {
		return err
	}
	if uint32(checksum) != z.checksum || uint32(size) != z.size {
		return gzip.ErrChecksum
	}
	return nil
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
