package merge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// ErrCutOff marks a file that ends in the middle of a row.
var ErrCutOff = errors.New("the file seems to have been cut off")

// A verdict says how a file gets into the output. The zero value adds nothing.
type verdict struct {
	// body is copied as it is, and then lineEnd, which the file lacks.
	body    span
	lineEnd string
	// table is set instead if the file must be rewritten. Its receiver closes it.
	table *table
}

// inspect checks the header and the end of a file that begins with head.
func (m *merger) inspect(ctx context.Context, in *input, head []byte) (verdict, error) {
	size := in.size
	start, same := m.bodyStart(head)
	if !same && int64(len(head)) == size && m.form.isPartOfHeader(head) {
		return verdict{}, cutOff(in, 1, "is only the start of the header")
	}
	if !same || m.opts.Check {
		t, err := m.tableOf(ctx, in, m.formatFor(head, same))
		if err != nil {
			return verdict{}, err
		}
		if left, plain := t.Size(); !same && plain && m.form.describes(t) {
			start = size - left
		} else if !same {
			m.otherForm.Store(&knownHeader{t.Header + t.LineEnd, t.Delimiter})
			return verdict{table: t}, nil
		}
		defer t.Close()
		if m.opts.Check {
			if err := t.check(ctx); err != nil {
				return verdict{}, err
			}
		}
	}
	if start >= size {
		return verdict{}, nil
	}
	lineEnd, err := m.missingLineEnd(ctx, in, head, start)
	return verdict{body: span{in.index, in.id, start, size}, lineEnd: lineEnd}, err
}

// isPartOfHeader reports whether a file stops short within the first file's header, which a union would take for new columns.
func (f *form) isPartOfHeader(file []byte) bool {
	text := bytes.TrimPrefix(file, []byte(byteOrderMark))
	return len(text) > 0 && len(text) < len(f.firstHeader) && f.firstHeader[:len(text)] == string(text)
}

type knownHeader struct {
	line      string
	delimiter byte
}

// formatFor spares a file whose header has been seen before the search for its delimiter and header.
func (m *merger) formatFor(head []byte, sameAsFirst bool) records.Format {
	format, other := m.opts.format(), m.otherForm.Load()
	switch {
	case sameAsFirst:
		format.Delimiter, format.Header = m.form.delimiter, !format.NoHeader
	case other != nil && len(other.line) > len("\r\n") && format.Skip == 0 && bytes.HasPrefix(head, []byte(other.line)):
		format.Delimiter, format.Header = other.delimiter, true
	}
	return format
}

// describes reports whether t is in the form f, apart from what stands above its header.
func (f *form) describes(t *table) bool {
	return f.utf16 == nil && t.Header == f.header && t.Fields == f.width && t.Delimiter == f.delimiter && t.LineEnd == f.lineEnd
}

// missingLineEnd returns what the file lacks to end its last row, provided that the row is whole.
func (m *merger) missingLineEnd(ctx context.Context, in *input, head []byte, start int64) (string, error) {
	last := head[len(head)-1:]
	if size := in.size; int64(len(head)) < size {
		last = make([]byte, 1)
		if err := in.readAt(last, size-1); err != nil {
			return "", err
		}
	}
	missing := m.form.lineEnd
	switch {
	case last[0] == '\n' || last[0] == missing[len(missing)-1]:
		return "", nil
	case last[0] == '\r':
		missing = "\n"
	}
	return missing, m.form.checkLastRow(ctx, in, start)
}

// checkLastRow fails if the last row lacks fields or leaves a quote open. Where
// that row starts depends on every quote before it, so the whole body is framed.
func (f *form) checkLastRow(ctx context.Context, in *input, start int64) error {
	source, err := in.source()
	if err != nil {
		return err
	}
	text, err := blocks.Open(ctx, source, "")
	if err != nil {
		return err
	}
	defer text.Close()
	if left, plain := text.Size(); plain {
		above, err := text.Peek(ctx, int(start-(in.size-left)))
		if err != nil {
			return err
		}
		text.Skip(len(above))
	}
	if f.lineEnd == "\r" {
		text.Filter(func(r io.Reader) io.Reader { return transform.NewReader(r, records.CRToLF(f.delimiter)) })
	}
	plan, err := scanPlan(1, blocks.DefaultBlockSize)
	if err != nil {
		return err
	}
	// A row with no line end comes last, in a block of its own.
	var last records.Record
	var lastLine int64
	var fields int
	err = text.Scan(ctx, plan.Plan, records.Framer(f.delimiter), func(_ int, b *blocks.Block) error {
		_, _ = last.Split(b.Data, f.delimiter) // Text after a quote is no sign of a cut.
		if lastLine, fields = b.Line, len(last.Fields); len(bytes.TrimSpace(b.Data)) == 0 {
			fields = f.width
		}
		return nil
	})
	if open, ok := errors.AsType[*blocks.LineError](err); ok && errors.Is(err, blocks.ErrOpenQuote) {
		return cutOff(in, open.Line, "leaves a quote open")
	}
	if err == nil && fields < f.width {
		return cutOff(in, lastLine, fmt.Sprintf("has %d of %d fields", fields, f.width))
	}
	return err
}

func cutOff(in *input, line int64, sign string) error {
	return &blocks.LineError{Input: in.path(), Line: line, Err: fmt.Errorf("%w: its last row has no line end and %s; complete or remove that row", ErrCutOff, sign)}
}
