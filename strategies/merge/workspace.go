package merge

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A workspace is memory for looking through one file after another.
type workspace struct {
	text, packed []byte
	gzip         gzip.Reader
	masks        [shuffleWindow / vector.Width]vector.Masks
	bounds       []uint32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// load sets text to all of a file that begins with head, out of its gzip if it has
// one, with room for a line end and padding. It fails if that is limit bytes or more.
func (w *workspace) load(in *input, head []byte, limit int) (ok bool) {
	const spare = 1 + blocks.Padding
	if in.size >= int64(limit) {
		return false
	}
	w.text = slices.Grow(w.text[:0], int(in.size)+spare)[:in.size]
	if n := copy(w.text, head); in.readAt(w.text[n:], int64(n)) != nil {
		return false
	}
	if !bytes.HasPrefix(w.text, []byte("\x1f\x8b")) {
		return true
	}
	w.packed, w.text = w.text, w.packed[:0]
	err := w.gzip.Reset(bytes.NewReader(w.packed))
	for err == nil && len(w.text) < limit {
		const step = 64 << 10
		w.text = slices.Grow(w.text, step+spare)
		var n int
		n, err = w.gzip.Read(w.text[len(w.text):][:step])
		w.text = w.text[:len(w.text)+n]
	}
	return errors.Is(err, io.EOF) && len(w.text) < limit
}
