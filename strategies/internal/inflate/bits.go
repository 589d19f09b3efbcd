package inflate

import (
	"compress/flate"
	"encoding/binary"
	"io"
)

// A bitReader reads the bits of each byte from the lowest up. Past the end of
// its source it reads zeros, so ask overrun before trusting what it has returned.
type bitReader struct {
	source io.Reader
	buffer []byte
	// position counts the bits of buffer that were used, and dropped the bytes before it.
	position int
	dropped  int64
	// err is what ended the source.
	err error
}

// unread returns the buffer from the byte that holds the next bit.
func (b *bitReader) unread() []byte { return b.buffer[min(b.position/8, len(b.buffer)):] }

// fill reads until n bytes are unread, or the source ends.
func (b *bitReader) fill(n int) {
	if len(b.unread()) >= n || b.err != nil {
		return
	}
	b.dropped += int64(b.position / 8)
	b.buffer, b.position = append(b.buffer[:0], b.unread()...), b.position%8
	for len(b.buffer) < n && b.err == nil {
		var more int
		more, b.err = b.source.Read(b.buffer[len(b.buffer):cap(b.buffer)])
		b.buffer = b.buffer[:len(b.buffer)+more]
	}
}

// peek returns at least the next 57 bits.
func (b *bitReader) peek() uint64 {
	next := b.unread()
	if len(next) < 8 {
		b.fill(8)
		var padded [8]byte
		copy(padded[:], b.unread())
		next = padded[:]
	}
	return binary.LittleEndian.Uint64(next) >> (b.position & 7)
}

func (b *bitReader) take(n uint8) uint {
	value := b.peek() & (1<<n - 1)
	b.position += int(n)
	return uint(value)
}

func (b *bitReader) alignToByte() { b.position = (b.position + 7) &^ 7 }

// overrun fails if more bits were used than the source had.
func (b *bitReader) overrun() error {
	if b.position > 8*len(b.buffer) {
		return unexpected(b.err)
	}
	return nil
}

// corrupt is the error for bits that make no sense, unless they lay past the end.
func (b *bitReader) corrupt() error {
	if err := b.overrun(); err != nil {
		return err
	}
	return flate.CorruptInputError(b.dropped + int64(b.position+7)/8)
}

// Read and ReadByte are for when the position is at the start of a byte.
func (b *bitReader) Read(p []byte) (int, error) {
	if b.fill(1); len(b.unread()) == 0 {
		return 0, b.err
	}
	n := copy(p, b.unread())
	b.position += 8 * n
	return n, nil
}

func (b *bitReader) ReadByte() (byte, error) {
	var c [1]byte
	_, err := b.Read(c[:])
	return c[0], err
}
