package merge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// rewriteBlock is about how much rewritten text a worker holds at a time.
const rewriteBlock = 256 << 10

var rewriteBuffers = sync.Pool{New: func() any { return new(make([]byte, 0, rewriteBlock*5/4)) }}

// A rewriter turns the rows of one table into the output's form.
type rewriter struct {
	*form
	table *table
	// from holds, for each column of the output, the table's column or [absent].
	from []int
	// unnamed lists the table's columns that have no place in the output.
	unnamed []int
	// blanks is what follows a row whose fields can stay as they are, before its line end.
	blanks     []byte
	keepFields bool
	// fromUTF16 says that the table's text went through a decoder.
	fromUTF16 bool
}

// rewriteInput writes the rows of an input to w, in the output's form.
func (m *merger) rewriteInput(ctx context.Context, i int, w io.Writer) error {
	t, done, err := m.openTable(ctx, i)
	if err != nil {
		return err
	}
	defer done()
	return m.rewrite(ctx, t, w, m.cores)
}

func (m *merger) rewrite(ctx context.Context, t *table, w io.Writer, workers int) error {
	if t.Fields == 0 {
		return nil
	}
	r, err := m.newRewriter(t)
	if err != nil {
		return err
	}
	m.remember(r)
	columns := firstColumns(t.Fields)
	if r.keepFields {
		columns = columns[:1] // Asking for less is faster, and rows are checked all the same.
	}
	blockSize := max(rewriteBlock*t.Fields/r.width, 1<<10)
	hasRows := false
	err = t.scan(ctx, workers, blockSize, columns, func(_ int, block *records.Block) error {
		buffer := rewriteBuffers.Get().(*[]byte)
		defer rewriteBuffers.Put(buffer)
		*buffer = (*buffer)[:0]
		for batch := range block.Batches() {
			r.checkUnnamed(batch)
			*buffer = r.appendRows(*buffer, batch)
		}
		text, err := r.transcode(*buffer)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name(), err)
		}
		return block.InOrder(func() error {
			hasRows = hasRows || len(text) > 0
			_, err := w.Write(text)
			return err
		})
	})
	if err == nil && hasRows {
		m.rewritten.Add(1)
	}
	return err
}

func (m *merger) newRewriter(t *table) (*rewriter, error) {
	from, err := m.columnsOf(t)
	if err != nil {
		return nil, err
	}
	r := &rewriter{form: m.form, table: t, from: from}
	for column, name := range t.Names {
		if name == "" && !slices.Contains(from, column) {
			r.unnamed = append(r.unnamed, column)
		}
	}
	if t.Fields <= r.width && t.Delimiter == r.delimiter && t.quoted() == r.quoted {
		r.keepFields = slices.Equal(from[:t.Fields], firstColumns(t.Fields))
		r.blanks = bytes.Repeat([]byte{r.delimiter}, r.width-t.Fields)
	}
	r.fromUTF16 = !t.ValidText([]byte(string(utf8.RuneError)))
	return r, nil
}

func (r *rewriter) checkUnnamed(batch *records.Batch) {
	for _, column := range r.unnamed {
		for row := range batch.Len {
			if len(batch.Columns[column].Text(row)) > 0 {
				batch.Reject(row, column, fmt.Errorf("%w from those of %s: it has a value in a column with no name; use --union to keep it", ErrColumns, r.origin))
				return
			}
		}
	}
}

func (r *rewriter) appendRows(text []byte, batch *records.Batch) []byte {
	if r.keepFields {
		for row := range batch.Len {
			text = append(append(append(text, batch.Row(row)...), r.blanks...), r.lineEnd...)
		}
		return text
	}
	requote := r.table.quoted() != r.quoted
	// A field that did without quotes still can, unless the delimiter changes or the form quotes everything.
	staysBare := r.table.Delimiter == r.delimiter && (!requote || !r.quoted)
	for row := range batch.Len {
		for _, from := range r.from {
			if from != absent {
				column := &batch.Columns[from]
				switch field, quoted := column.Text(row), column.Quoted(row); {
				case staysBare && !quoted:
					text = append(text, field...)
				case requote && len(field) > 0: // To a database, "" and nothing are different values.
					text = appendField(text, field, r.delimiter, r.quoted)
				default:
					text = appendField(text, field, r.delimiter, quoted)
				}
			}
			text = append(text, r.delimiter)
		}
		text = append(text[:len(text)-1], r.lineEnd...)
	}
	return text
}

// appendField appends a field, in quotes if it needs them or quote is set.
func appendField(text, field []byte, delimiter byte, quote bool) []byte {
	for i := 0; i < len(field) && !quote; i++ {
		c := field[i]
		quote = c == delimiter || c <= '"' && (c == '"' || c == '\n' || c == '\r')
	}
	if !quote {
		return append(text, field...)
	}
	text = append(text, '"')
	for i := bytes.IndexByte(field, '"'); i >= 0; i = bytes.IndexByte(field, '"') {
		text, field = append(append(text, field[:i+1]...), '"'), field[i+1:]
	}
	return append(append(text, field...), '"')
}

// transcode turns rewritten text into the output's encoding, and fails rather than lose or mix characters.
func (r *rewriter) transcode(text []byte) ([]byte, error) {
	switch {
	case r.fromUTF16 && !r.table.ValidText(text):
		return nil, fmt.Errorf("its UTF-16 is damaged, or %w", ErrCutOff)
	case r.fromUTF16 && r.legacy && utf8.RuneCount(text) != len(text):
		return nil, fmt.Errorf("its UTF-16 cannot be added to %s, which is not Unicode; convert the files to one encoding", r.origin)
	}
	return r.encode(text)
}
