package records

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Batch is a few thousand rows at most, none of them malformed. It is valid until the next batch.
type Batch struct {
	Len int
	// Columns holds the wanted columns, in the order in which they were asked for.
	Columns []Column

	worker *worker
	parsedRows
	mayHoldCR bool
	// lines holds each parsed row's line once asked for, unless every row is the line after the last.
	lines []int64
	kept  selection
}

// parsedRows is what a parser found.
type parsedRows struct {
	// data starts at offset in the input, and line firstLine begins at data[start].
	data              []byte
	start             uint32
	offset, firstLine int64
	// Each row has stride offsets in bounds: first its start, and at index rowEnd the start of the next line.
	bounds         []uint32
	stride, rowEnd int
	// consecutive says that the rows take one line each, with none between them.
	consecutive bool
}

// A selection lists the parsed rows that are still in a batch. An empty one stands for all.
type selection []uint32

// parsed returns the number that a row had before any were left out.
func (s selection) parsed(row int) int {
	if len(s) == 0 {
		return row
	}
	return int(s[row])
}

// Reader returns the file that the rows come from.
func (b *Batch) Reader() *Reader { return b.worker.reader }

// Row returns a row as it stands in the input, without its line end.
func (b *Batch) Row(row int) []byte { return trimLineEnd(b.record(row)) }

func (b *Batch) record(row int) []byte {
	i := b.kept.parsed(row) * b.stride
	return b.data[b.bounds[i]:b.bounds[i+b.rowEnd]]
}

// Blank reports a row with nothing but delimiters.
func (b *Batch) Blank(row int) bool {
	text, delimiter := b.Row(row), b.worker.reader.Delimiter
	return len(text) == 0 || text[0] == delimiter && bytes.Count(text, text[:1]) == len(text)
}

// Position returns where a row starts.
func (b *Batch) Position(row int) Position {
	return b.worker.reader.start + Position(b.offset) + Position(b.bounds[b.kept.parsed(row)*b.stride])
}

// Line returns the line of its file on which a row starts.
func (b *Batch) Line(row int) int64 {
	if row = b.kept.parsed(row); b.consecutive {
		return b.firstLine + int64(row)
	}
	for i := len(b.lines); i <= row; i++ {
		line, from := b.firstLine, b.start
		if i > 0 {
			line, from = b.lines[i-1], b.bounds[(i-1)*b.stride]
		}
		b.lines = append(b.lines, line+int64(countLines(b.data[from:b.bounds[i*b.stride]])))
	}
	return b.lines[row]
}

// Reject reports a bad field in one of the wanted columns. The caller passes over that row and
// goes on: unless bad rows are skipped, the scan fails after this batch with the earliest.
func (b *Batch) Reject(row, column int, cause error) {
	w, line := b.worker, b.Line(row)
	if w.rejected[line] {
		return
	}
	w.rejected[line] = true
	if r := w.reader; r.log == nil && r.Format.SkipLast == nil && !r.Format.SkipBad && r.isTotal(b.Row(row)) {
		cause = askAboutTotal(b.Row(row))
	}
	w.reject(line, w.columns[column], cause)
}

// Keep narrows the batch to some of its rows, which must be in rising order. They are then numbered from zero.
func (b *Batch) Keep(rows []uint32) {
	if len(rows) == b.Len {
		return
	}
	if len(b.kept) == 0 {
		b.kept = append(b.kept, rows...)
	} else {
		for i, row := range rows {
			b.kept[i] = b.kept[row]
		}
		b.kept = b.kept[:len(rows)]
	}
	b.Len = len(rows)
	for i := range b.Columns {
		b.Columns[i].keep(rows, b.kept)
	}
}

// reset starts a batch of so many rows, whose columns are still to be set.
func (b *Batch) reset(rows int, parsed parsedRows, traits vector.Traits) {
	b.Len, b.parsedRows, b.lines, b.kept = rows, parsed, b.lines[:0], b.kept[:0]
	b.mayHoldCR = traits&vector.CarriageReturns != 0
	clear(b.worker.rejected)
}

// fill makes a batch of CSV rows. Indexes says which of a row's offsets starts each column.
func (b *Batch) fill(rows int, parsed parsedRows, indexes []int, traits vector.Traits) {
	if b.reset(rows, parsed, traits); rows == 0 {
		return
	}
	w, r := b.worker, b.worker.reader
	quotes := traits&vector.Quotes != 0 && !r.NoQuotes
	for i, index := range indexes {
		c := &b.Columns[i]
		if index == Absent {
			c.setEmpty(rows, b.data)
			continue
		}
		c.set(vector.Fields{Data: b.data, Bounds: b.bounds[index:], Stride: b.stride}, quotes)
		if last := w.columns[i] == r.RowFields-1; quotes || last && b.mayHoldCR {
			c.unwrap(rows, last)
		}
		if r.Format.Null != nil {
			c.emptyNulls(rows, &r.Format)
		}
		if quotes && traits&vector.DoubledQuotes != 0 || r.Escape && !w.plain {
			c.decode(rows, r.Syntax)
		}
	}
}
