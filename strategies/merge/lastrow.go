package merge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// ErrCutOff marks a file that ends in the middle of a row.
var ErrCutOff = errors.New("the file seems to have been cut off")

// missingLineEnd returns what the file lacks to end its last row, provided that the row is whole.
func (f *form) missingLineEnd(ctx context.Context, in *input, head []byte, start int64) (string, error) {
	last := head[len(head)-1:]
	if size := in.size; int64(len(head)) < size {
		last = make([]byte, 1)
		if err := in.readAt(last, size-1); err != nil {
			return "", err
		}
	}
	missing := f.lineEnd
	switch {
	case last[0] == '\n' || last[0] == missing[len(missing)-1]:
		return "", nil
	case last[0] == '\r':
		missing = "\n"
	}
	return missing, f.checkLastRow(ctx, in, start)
}

// checkLastRow fails if the last row lacks fields or leaves a quote open. Where
// that row starts depends on every quote before it, so the whole body is framed.
func (f *form) checkLastRow(ctx context.Context, in *input, start int64) error {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	lines, err := f.frameAll(ctx, w, in, span{start: start, end: in.size})
	if err != nil {
		return err
	}
	var last records.Record
	var problem error
	switch length, _ := last.Split(append(w.text, '\n'), f.delimiter); { // Text after a quote is no sign of a cut.
	case len(w.text) > blocks.MaxRecord:
		problem = blocks.TooLong(blocks.MaxRecord)
	case length == 0:
		problem = cutOff("leaves a quote open")
	case len(last.Fields) < f.width && len(bytes.TrimSpace(w.text)) > 0:
		problem = cutOff(fmt.Sprintf("has %d of %d fields", len(last.Fields), f.width))
	default:
		return nil
	}
	above, err := f.frameAll(ctx, w, in, span{end: start})
	above += int64(bytes.Count(w.text, []byte{'\n'}))
	return cmp.Or[error](err, &blocks.LineError{Input: in.path(), Line: above + lines + 1, Err: problem})
}

// frameAll counts the lines of a span's whole records, and leaves what follows
// them in the workspace. It stops early at a record that is past the limit.
func (f *form) frameAll(ctx context.Context, w *workspace, in *input, s span) (lines int64, err error) {
	var text io.Reader = &bodyReader{in, s}
	if f.lineEnd == "\r" {
		text = transform.NewReader(text, records.CRToLF(f.delimiter))
	}
	frame := records.Framer(f.delimiter)
	for w.text = w.text[:0]; err == nil && len(w.text) <= blocks.MaxRecord; err = cmp.Or(err, ctx.Err()) {
		// Doubling keeps a long record from being framed over and over.
		have := len(w.text)
		size := min(have+max(have, blockSize), blocks.MaxRecord+1)
		w.text = slices.Grow(w.text, size-have+blocks.Padding)
		var n int
		n, err = io.ReadFull(text, w.text[have:size])
		length, more := frame(w.text[:have+n])
		w.text, lines = append(w.text[:0], w.text[length:have+n]...), lines+int64(more)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return lines, err
}

func cutOff(sign string) error {
	return fmt.Errorf("%w: its last row has no line end and %s; complete or remove that row", ErrCutOff, sign)
}
