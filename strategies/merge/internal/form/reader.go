package form

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/rawfile"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A Destination takes the rows of one file after another.
type Destination interface {
	// Buffer lends memory for a file of the given size, with [Spare] capacity, and says how much to read at once.
	Buffer(size int64) (buffer []byte, headSize int, err error)
	// Copy takes rows that stay as they are, and Write those that were rewritten.
	Copy(body *Body) error
	io.Writer
	// Workers is called before a long input is rewritten, and says how many may help.
	Workers() (int, error)
}

// A Reader is what one goroutine needs to send inputs to a destination.
type Reader struct {
	form *Form
	file rawfile.File
	body Body
	// text describes the current input, and seen those before it.
	text      textKind
	seen      encodings
	record    records.Record
	workspace *workspace
}

// NewReader returns a reader, which must be closed.
func (f *Form) NewReader() *Reader { return &Reader{form: f} }

// Close releases the reader.
func (r *Reader) Close() {
	r.file.CloseFolder()
	if r.workspace != nil {
		workspaces.Put(r.workspace)
	}
}

// Send gives the rows of an input to a destination, in the output's form.
func (r *Reader) Send(ctx context.Context, i int, to Destination) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if r.text = (textKind{}); r.form.inputs.IsFile(i) {
		err = r.sendFile(ctx, i, to)
	} else {
		err = r.sendTable(ctx, i, r.form.opts.Format, nil, to)
	}
	if err == nil {
		r.seen.note(i, r.text)
	}
	return err
}

// sendFile tries the ways that need no parsing of the header.
func (r *Reader) sendFile(ctx context.Context, i int, to Destination) error {
	f, file := r.form, &r.file
	if err := file.Open(f.inputs.Split(i)); err != nil {
		return err
	}
	defer file.Close()
	buffer, headSize, err := to.Buffer(file.Size)
	if err != nil {
		return err
	}
	head := buffer[:min(file.Size, int64(min(max(headSize, f.headSize()), len(buffer))))]
	if err := file.Fill(head, 0); err != nil {
		return err
	}
	start, same := f.bodyStart(head)
	r.body = Body{File: file, Start: start, End: file.Size, reader: r, buffer: buffer, head: head}
	switch {
	case same && !f.opts.Check && !f.opts.skipsLast():
		r.text = f.headerKind
		return r.copyBody(to)
	case !same && int64(len(head)) == file.Size && f.isPartOfHeader(head):
		return &blocks.LineError{Input: file.Path(), Line: 1, Err: fmt.Errorf("%w: it is only the start of the header; complete or remove it", ErrCutOff)}
	case !same:
		if rows, ok := r.rewriteSmall(); ok {
			_, err := to.Write(rows)
			return err
		}
	}
	return r.sendTable(ctx, i, f.formatFor(head, same), &r.body, to)
}

func (r *Reader) copyBody(to Destination) error {
	if r.body.Start >= r.body.End {
		return nil
	}
	return to.Copy(&r.body)
}

// sendTable parses an input's header. Body is nil unless the input is a regular file.
func (r *Reader) sendTable(ctx context.Context, i int, format records.Format, body *Body, to Destination) (err error) {
	f, workers := r.form, 1
	t := f.pipes[i]
	if body == nil || body.End > smallFile {
		if workers, err = to.Workers(); err != nil {
			return err
		}
	}
	if t == nil {
		if t, err = f.openTable(ctx, i, format); err != nil {
			return err
		}
		defer t.Close()
	}
	r.text = t.headerKind
	if body == nil || !t.Verbatim() || !f.describes(t) {
		return r.rewrite(ctx, t, to, workers)
	}
	if body.Start, body.End = t.Span(); f.opts.Check {
		if err := t.check(ctx, workers); err != nil {
			return err
		}
	}
	return r.copyBody(to)
}

// peek returns the start of an input if that is a regular file. Any trouble is left to the parsing of its header.
func (r *Reader) peek(i, size int) []byte {
	if !r.form.inputs.IsFile(i) || r.file.Open(r.form.inputs.Split(i)) != nil {
		return nil
	}
	defer r.file.Close()
	head := make([]byte, min(int64(size), r.file.Size))
	if r.file.Fill(head, 0) != nil {
		return nil
	}
	return head
}

// opensLikeFirst spares a union the parsing of most headers.
func (r *Reader) opensLikeFirst(i int) bool {
	_, same := r.form.bodyStart(r.peek(i, r.form.headSize()))
	return same
}

// isPartOfHeader reports whether a file stops short within the first file's header, which a union would take for new columns.
func (f *Form) isPartOfHeader(file []byte) bool {
	text, header := bytes.TrimPrefix(file, []byte(byteOrderMark)), f.first.Header
	return len(text) > 0 && len(text) < len(header) && header[:len(text)] == string(text)
}

// formatFor spares a file whose header has been seen before the search for its delimiter and header.
func (f *Form) formatFor(head []byte, sameAsFirst bool) records.Format {
	format, known := f.opts.Format, f.known.Load()
	switch {
	case sameAsFirst:
		format.Delimiter, format.Header = f.Delimiter, !format.NoHeader
	case known != nil && hasPrefix(head, known.headerLine):
		format.Delimiter, format.Header = known.table.Delimiter, true
	}
	return format
}
