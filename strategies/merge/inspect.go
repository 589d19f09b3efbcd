package merge

import (
	"bytes"
	"context"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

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
		return verdict{}, &blocks.LineError{Input: in.path(), Line: 1, Err: cutOff("is only the start of the header")}
	}
	if !same || m.opts.Check {
		t, err := m.tableOf(ctx, in, m.formatFor(head, same))
		if err != nil {
			return verdict{}, err
		}
		if left, plain := t.Size(); !same && plain && m.form.describes(t) {
			start = size - left
		} else if !same {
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
	lineEnd, err := m.form.missingLineEnd(ctx, in, head, start)
	return verdict{body: span{in.index, in.id, start, size}, lineEnd: lineEnd}, err
}

// isPartOfHeader reports whether a file stops short within the first file's header, which a union would take for new columns.
func (f *form) isPartOfHeader(file []byte) bool {
	text := bytes.TrimPrefix(file, []byte(byteOrderMark))
	return len(text) > 0 && len(text) < len(f.firstHeader) && f.firstHeader[:len(text)] == string(text)
}

// A knownHeader is that of a file that was rewritten.
type knownHeader struct {
	line      string
	delimiter byte
	shuffle   *shuffle // nil if fields must be converted
}

// remember notes the header of r's table, for the files that follow with the same.
func (m *merger) remember(r *rewriter) {
	line := r.table.Header + r.table.LineEnd
	if known := m.otherForm.Load(); r.names != nil && m.opts.Skip == 0 && (known == nil || known.line != line) {
		m.otherForm.Store(&knownHeader{line, r.table.Delimiter, r.shuffle()})
	}
}

// formatFor spares a file whose header has been seen before the search for its delimiter and header.
func (m *merger) formatFor(head []byte, sameAsFirst bool) records.Format {
	format, other := m.opts.format(), m.otherForm.Load()
	switch {
	case sameAsFirst:
		format.Delimiter, format.Header = m.form.delimiter, !format.NoHeader
	case other != nil && bytes.HasPrefix(head, []byte(other.line)):
		format.Delimiter, format.Header = other.delimiter, true
	}
	return format
}

// describes reports whether t is in the form f, apart from what stands above its header.
func (f *form) describes(t *table) bool {
	return f.utf16 == nil && t.Header == f.header && t.Fields == f.width && t.Delimiter == f.delimiter && t.LineEnd == f.lineEnd
}
