package blocks

import (
	"context"
	"sync"
)

// Padding is the number of bytes that may be read past the end of a block,
// so that vector code needs no special case for the tail. They hold anything.
const Padding = 64

// headroom is kept free in front of a chunk, for the start of its first record.
const headroom = 8 << 10

// A Reader is a value of the [Read] axis.
type Reader func(in *Input, chunkSize int) (chunker, error)

// A chunker cuts an input at arbitrary bytes.
type chunker interface {
	// next claims the next chunk, or returns nil at the end. Calls do not
	// overlap, but the functions that they return run in parallel.
	next(ctx context.Context) (load func() (chunk, error), err error)
	close() error
}

// A chunk's bytes are buf[start:], followed by Padding.
type chunk struct {
	buf   []byte
	start int
	// inPlace says that buf[:start] already holds the bytes that precede the chunk.
	inPlace bool
	release func()
}

// joined returns the chunk's bytes behind those of carry, whose array it may take over.
func (c chunk) joined(carry []byte, edited bool) (data []byte, tookCarry bool) {
	if len(carry) > c.start || c.inPlace && edited {
		return c.appendTo(carry), true
	}
	data = c.buf[c.start-len(carry):]
	if !c.inPlace {
		copy(data, carry)
	}
	return data, false
}

// appendTo appends the chunk's bytes, with Padding behind them. It doubles a full
// array, where append would add a quarter and leave several times a long record as garbage.
func (c chunk) appendTo(carry []byte) []byte {
	text := c.buf[c.start:]
	if need := len(carry) + len(text) + Padding; need > cap(carry) {
		carry = append(make([]byte, 0, need+min(len(carry), max(MaxRecord-len(carry), 0))), carry...)
	}
	return append(carry, text...)
}

// buffers recycles chunks. A sync.Pool tends to give a core the buffer that it
// used last, which is still in its cache.
var buffers sync.Pool

func pooledChunk(size int) chunk {
	buf, _ := buffers.Get().(*[]byte)
	if buf == nil || cap(*buf) < headroom+size+Padding {
		buf = new(make([]byte, headroom+size+Padding))
	}
	return chunk{buf: (*buf)[:headroom+size], start: headroom, release: func() { buffers.Put(buf) }}
}

// extents deals out a file's bytes. Cuts fall on multiples of the chunk size,
// and so on page boundaries, wherever the data starts.
type extents struct{ offset, end, size int64 }

func (e *extents) take() (offset int64, size int) {
	offset = e.offset
	e.offset = min(offset-offset%e.size+e.size, e.end)
	return offset, int(e.offset - offset)
}
