package records

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Batch is a few thousand rows at most, all of the right width. It is valid until the next batch.
type Batch struct {
	Len int
	// Columns holds the wanted columns, in the order in which they were asked for.
	Columns []Column

	worker *worker
	// Line firstLine begins at data[start]. Each row has stride
	// offsets in bounds: first its start, and at index rowEnd the start of the next line.
	data           []byte
	start          uint32
	firstLine      int64
	bounds         []uint32
	stride, rowEnd int
	// lines holds each row's line once asked for, unless every row is the line after the last.
	lines       []int64
	consecutive bool
}

// A Column holds one field of each row in a batch. Its Text method returns a field without quotes.
type Column struct {
	vector.Fields
	raw vector.Fields

	bounds []uint32
	text   []byte
}

// Quoted reports whether a row's field stood in quotes, which tells "" from nothing.
func (c *Column) Quoted(row int) bool { return c.raw.Data[c.raw.Bounds[row*c.raw.Stride]] == '"' }

// Row returns a row as it stands in the input, without its line end.
func (b *Batch) Row(row int) []byte {
	i := row * b.stride
	return trimLineEnd(b.data[b.bounds[i]:b.bounds[i+b.rowEnd]])
}

// Blank reports a row with nothing but delimiters.
func (b *Batch) Blank(row int) bool { return len(b.Row(row)) == b.worker.reader.Fields-1 }

// Line returns the line on which a row starts.
func (b *Batch) Line(row int) int64 {
	if b.consecutive {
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

// Reject reports a bad field in one of the wanted columns, at most once for a row.
// The caller passes over that row and goes on: unless bad rows are skipped, the
// scan fails after this batch with the earliest.
func (b *Batch) Reject(row, column int, cause error) {
	b.worker.reject(b.Line(row), b.worker.columns[column], cause)
}

// fill points the columns at the batch's bounds, given each one's index within a row's.
func (b *Batch) fill(indexes []int, traits vector.Traits) {
	b.lines = b.lines[:0]
	for i, index := range indexes {
		c := &b.Columns[i]
		c.raw = vector.Fields{Data: b.data, Bounds: b.bounds[index:], Stride: b.stride}
		c.Fields = c.raw
		last := b.worker.columns[i] == b.worker.reader.Fields-1
		if traits&vector.Quotes != 0 || last && traits&vector.CarriageReturns != 0 {
			c.unwrap(b.Len, last)
		}
		if traits&vector.DoubledQuotes != 0 {
			c.undouble(b.Len)
		}
	}
}

// unwrap narrows the fields to leave out quotes and the CR of a CRLF.
func (c *Column) unwrap(rows int, lastInRow bool) {
	if cap(c.bounds) < 2*rows {
		c.bounds = make([]uint32, 4*rows)
	}
	data, raw, stride, bounds := c.raw.Data, c.raw.Bounds, c.raw.Stride, c.bounds[:2*rows]
	for i, at := 0, 0; i+1 < len(bounds); i, at = i+2, at+stride {
		from, to := unwrap(data, raw[at], raw[at+1]-1, lastInRow)
		bounds[i], bounds[i+1] = from, to+1
	}
	c.Bounds, c.Stride = bounds, 2
}

// undouble moves the column to memory of its own if a field holds a doubled quote, since the input is read-only.
func (c *Column) undouble(rows int) {
	row := 0
	for row < rows && (!c.Quoted(row) || bytes.IndexByte(c.Text(row), '"') < 0) {
		row++
	}
	if row == rows {
		return
	}
	text := c.text[:0]
	for row := range rows {
		start := len(text)
		if c.Quoted(row) {
			text = appendUndoubled(text, c.Text(row))
		} else {
			text = append(text, c.Text(row)...)
		}
		c.Bounds[2*row], c.Bounds[2*row+1] = uint32(start), uint32(len(text)+1)
	}
	text = append(text, make([]byte, vector.Width)...)
	c.text, c.Data = text, text
}
