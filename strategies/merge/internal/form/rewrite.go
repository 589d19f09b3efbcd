package form

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// rewriteBlock is about how much rewritten text a worker holds at a time.
const rewriteBlock = 256 << 10

var rewriteBuffers = sync.Pool{New: func() any { return new(make([]byte, 0, rewriteBlock*5/4)) }}

// A rewriter turns the rows of one table into the output's form.
type rewriter struct {
	*Form
	table *table
	// headerLine is the table's header with its line end.
	headerLine string
	// from and unnamed are as [Form.columnsOf] returns them.
	from, unnamed []int
	// blank fills a column that the table lacks.
	blank string
	// keepsFields says that fields can stay as they are written, and keepsRows that whole rows can.
	keepsFields, keepsRows bool
	// requotes says that only one of the table and the output quotes every field, and quotesAll that the output does.
	requotes, quotesAll bool
}

func (f *Form) newRewriter(t *table) (r *rewriter, err error) {
	r = &rewriter{Form: f, table: t, headerLine: t.Header + t.LineEnd}
	if r.from, r.unnamed, err = f.columnsOf(t); err != nil {
		return nil, err
	}
	if null := f.opts.Format.Null; len(null) > 0 {
		r.blank = null[0]
	}
	r.requotes, r.quotesAll = t.quoted() != f.first.quoted(), f.first.quoted()
	r.keepsFields = t.Delimiter == f.Delimiter && !r.requotes
	r.keepsRows = r.keepsFields && t.evenRows() && slices.Equal(r.from, firstColumns(t.Fields))
	return r, nil
}

// rewrite writes the rows of t to w, in the output's form.
func (r *Reader) rewrite(ctx context.Context, t *table, w io.Writer, workers int) error {
	if t.Fields == 0 {
		return nil
	}
	rw, err := r.form.newRewriter(t)
	if err != nil {
		return err
	}
	rw.remember()
	columns := firstColumns(t.Fields)
	if rw.keepsRows {
		columns = columns[:1] // Asking for less is faster, and rows are checked all the same.
	}
	hasRows := false
	err = t.scan(ctx, workers, max(rewriteBlock*t.Fields/len(rw.from), 1<<10), columns, func(block *records.Block) error {
		buffer := rewriteBuffers.Get().(*[]byte)
		defer rewriteBuffers.Put(buffer)
		var kind textKind
		*buffer = (*buffer)[:0]
		for batch := range block.Batches() {
			start := len(*buffer)
			*buffer = rw.appendRows(*buffer, batch)
			rw.checkUnnamed(batch)
			if block.Index == 0 && start == 0 {
				rw.noteDecimals(batch)
			}
			rw.checkText(&kind, (*buffer)[start:], batch)
		}
		text, err := rw.encode(*buffer)
		if err != nil {
			return fmt.Errorf("%s: %w", t.Name(), err)
		}
		return block.InOrder(func() error {
			r.text.add(kind)
			hasRows = hasRows || len(text) > 0
			_, err := w.Write(text)
			return err
		})
	})
	if hasRows {
		rw.rewritten.Add(1)
	}
	return err
}

func (r *rewriter) checkUnnamed(batch *records.Batch) {
	for _, column := range r.unnamed {
		for row := range batch.Len {
			if len(batch.Columns[column].Text(row)) > 0 {
				batch.Reject(row, column, option.Errorf("%w from those of %s: it has a value in a column with no name; use %v to keep it",
					records.ErrColumnsDiffer, r.first.Name(), option.Name("Union")))
				return
			}
		}
	}
}

var fraction = regexp.MustCompile(`^-?\d+[.,]\d+$`)

// noteDecimals looks for fractions in the first rows, since files with semicolons often have decimal commas and others do not.
func (r *rewriter) noteDecimals(batch *records.Batch) {
	const sampleRows = 40
	if (r.table.Delimiter == ';') == (r.Delimiter == ';') {
		return
	}
	for i := range batch.Columns {
		for row := 0; row < min(batch.Len, sampleRows) && !r.decimalsInDoubt.Load(); row++ {
			if fraction.Match(batch.Columns[i].Text(row)) {
				r.decimalsInDoubt.Store(true)
			}
		}
	}
}

// checkText notes the encoding of a batch's text, and rejects what a decoder could not read.
func (r *rewriter) checkText(kind *textKind, text []byte, batch *records.Batch) {
	firstBad := func(valid func([]byte) bool) (row int) {
		for row < batch.Len-1 && valid(batch.Row(row)) {
			row++
		}
		return row
	}
	if kind.observe(text) >= 0 {
		kind.invalidLine = batch.Line(firstBad(utf8.Valid))
	}
	if t := r.table; kind.beyondASCII && t.decoded() && !t.ValidText(text) {
		batch.Reject(firstBad(t.ValidText), 0, option.Errorf("the text is damaged, or not in the encoding that its byte order mark or %v names, or %w",
			option.Name("Encoding"), ErrCutOff))
	}
}

func (r *rewriter) appendRows(text []byte, batch *records.Batch) []byte {
	for row := range batch.Len {
		if r.keepsRows {
			text = append(append(text, batch.Row(row)...), r.LineEnd...)
			continue
		}
		for _, from := range r.from {
			switch {
			case from == records.Absent:
				text = append(text, r.blank...)
			case r.keepsFields:
				text = append(text, batch.Columns[from].Raw(row)...)
			default:
				text = r.appendConverted(text, batch, row, from)
			}
			text = append(text, r.Delimiter)
		}
		text = append(text[:len(text)-1], r.LineEnd...)
	}
	return text
}

// appendConverted appends a field with the output's quoting, and with the output's delimiter protected.
func (r *rewriter) appendConverted(text []byte, batch *records.Batch, row, from int) []byte {
	t, column := r.table, &batch.Columns[from]
	value, quote := column.Text(row), column.Quoted(row)
	switch {
	case t.NoQuotes && !t.Escape && bytes.IndexByte(value, r.Delimiter) >= 0:
		batch.Reject(row, from, option.Errorf("the field holds %q, the delimiter of %s, and with %v nothing can protect it; give the files one delimiter",
			r.Delimiter, r.first.Name(), option.Name("Quote").To(records.None)))
	case t.NoQuotes || t.Escape || column.Null(row):
		return r.layout.AppendRaw(text, column.Raw(row))
	case len(value) > 0 && !r.opts.Format.IsNull(value) && r.requotes:
		quote = r.quotesAll // Elsewhere quotes tell a text from no value.
	}
	return appendField(text, value, r.Delimiter, quote)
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
