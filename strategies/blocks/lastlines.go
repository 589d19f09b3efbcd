package blocks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
)

// tailStep is how much is read at a time in search of the last lines.
const tailStep = 64 << 10

var errLongTail = fmt.Errorf("the last lines to pass over take more than the limit of %s", humanize.IBytes(MaxRecord))

// DropLastLines ends the input before its last n lines. Lines for which blank is true are not counted.
func (in *Input) DropLastLines(n int, blank func(line []byte) bool) error {
	if in.file == nil {
		in.Filter(func(text io.Reader) io.Reader { return &withoutLastLines{text: text, n: n, blank: blank} })
		return nil
	}
	for size := int64(tailStep); size <= MaxRecord; size *= 4 {
		from := max(in.end-size, in.offset)
		tail := make([]byte, in.end-from)
		if _, err := in.file.ReadAt(tail, from); err != nil {
			return in.readError(err)
		}
		// The tail's first line may be only part of one.
		if start := startOfLastLines(tail, n, blank); start > 0 || from == in.offset {
			in.narrow(in.offset, from+int64(start))
			return nil
		}
	}
	return in.readError(errLongTail)
}

// startOfLastLines returns where the last n lines of text start, or zero if it has no more than those.
func startOfLastLines(text []byte, n int, blank func(line []byte) bool) int {
	end := len(text)
	for n > 0 && end > 0 {
		start := bytes.LastIndexByte(text[:end-1], '\n') + 1
		if !blank(text[start:end]) {
			n--
		}
		end = start
	}
	return end
}

// withoutLastLines holds back the lines of a stream that may be its last.
type withoutLastLines struct {
	text  io.Reader
	n     int
	blank func(line []byte) bool

	buf         []byte
	next, ready int // buf[next:ready] can be handed on, and the rest is held back
	err         error
}

func (w *withoutLastLines) Read(p []byte) (int, error) {
	for w.next == w.ready {
		if w.err != nil {
			return 0, w.err
		}
		w.readMore()
	}
	n := copy(p, w.buf[w.next:w.ready])
	w.next += n
	return n, nil
}

func (w *withoutLastLines) readMore() {
	held := w.buf[:copy(w.buf, w.buf[w.ready:])]
	if len(held) > MaxRecord {
		w.err = errLongTail
		return
	}
	// Reading as much as is held keeps the search for the last lines linear.
	size := len(held) + max(len(held), tailStep)
	w.buf = slices.Grow(held, size-len(held))[:size]
	var n int
	n, w.err = readFull(w.text, w.buf[len(held):])
	w.buf = w.buf[:len(held)+n]
	lines := w.buf
	if !errors.Is(w.err, io.EOF) {
		lines = lines[:bytes.LastIndexByte(lines, '\n')+1]
	}
	w.next, w.ready = 0, startOfLastLines(lines, w.n, w.blank)
}
