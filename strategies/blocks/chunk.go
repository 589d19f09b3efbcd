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

// A Reader is a value of the [Read] axis. It reads the part of a file that [Input.File] gives.
type Reader func(in *Input, chunkSize int) (Chunker, error)

// A Chunker cuts an input at arbitrary bytes.
type Chunker interface {
	// Next claims the next chunk, or returns nil at the end. Calls do not
	// overlap, but the functions that they return run in parallel.
	Next(ctx context.Context) (load func() (Chunk, error), err error)
	Close() error
}

// A Chunk is a piece of an input.
type Chunk struct {
	// Its bytes are Buf[Start:], with [Padding] bytes of capacity behind them.
	Buf   []byte
	Start int
	// InPlace says that Buf[:Start] holds the bytes that precede the chunk. Otherwise a scan may write there.
	InPlace bool
	// Release is called once the bytes are no longer used.
	Release func()
}

// Bytes returns the chunk's own bytes.
func (c Chunk) Bytes() []byte { return c.Buf[c.Start:] }

// maxLookBack bounds how far a block reaches back into a mapping. Pages further back
// have been dropped, and would stay resident for good if they were touched again.
const maxLookBack = 1 << 20

// joined returns the chunk's bytes behind those of carry, whose array it may take over.
func (c Chunk) joined(carry []byte, edited bool) (data []byte, tookCarry bool) {
	if len(carry) > min(c.Start, maxLookBack) || c.InPlace && edited {
		return c.appendTo(carry), true
	}
	data = c.Buf[c.Start-len(carry):]
	if !c.InPlace {
		copy(data, carry)
	}
	return data, false
}

// appendTo appends the chunk's bytes, with Padding behind them. It doubles a full
// array, where append would add a quarter and leave several times a long record as garbage.
func (c Chunk) appendTo(carry []byte) []byte {
	text := c.Bytes()
	if need := len(carry) + len(text) + Padding; need > cap(carry) {
		carry = append(make([]byte, 0, need+min(len(carry), max(MaxRecord-len(carry), 0))), carry...)
	}
	return append(carry, text...)
}

// buffers recycles chunks. A sync.Pool tends to give a core the buffer that it
// used last, which is still in its cache.
var buffers sync.Pool

// NewChunk returns a chunk of size bytes from a pool, for a [Chunker] to fill.
func NewChunk(size int) Chunk {
	buf, _ := buffers.Get().(*[]byte)
	if buf == nil || cap(*buf) < headroom+size+Padding {
		buf = new(make([]byte, headroom+size+Padding))
	}
	return Chunk{Buf: (*buf)[:headroom+size], Start: headroom, Release: func() { buffers.Put(buf) }}
}

// extents cuts a file's bytes into chunks. Cuts fall on multiples of the chunk
// size, and so on page boundaries, wherever the data starts.
type extents struct{ offset, end, size int64 }

func (e *extents) take() (offset int64, size int) {
	offset = e.offset
	e.offset = min(offset-offset%e.size+e.size, e.end)
	return offset, int(e.offset - offset)
}
