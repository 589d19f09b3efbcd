package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Column holds one field of each row in a batch. Its Text method returns a field's value, without quotes.
type Column struct {
	vector.Fields

	// raw has the fields of the parsed rows as they stand in the input, and quotes says that some may be quoted.
	raw    vector.Fields
	quotes bool
	nulls  []bool // by parsed row, if the format has markers
	kept   selection

	// These are the column's own memory, for when the parser's will not do.
	bounds []uint32
	text   []byte
}

// Quoted reports whether a row's field stood in quotes, which tells "" from nothing.
func (c *Column) Quoted(row int) bool {
	return c.quotes && c.raw.Data[c.raw.Bounds[c.kept.parsed(row)*c.raw.Stride]] == '"'
}

// Raw returns a row's field as it is written: with its quotes, escapes or null marker. It is for CSV only.
func (c *Column) Raw(row int) []byte {
	if c.raw.Bounds == nil {
		return nil
	}
	i := c.kept.parsed(row) * c.raw.Stride
	field := c.raw.Data[c.raw.Bounds[i]:c.raw.Bounds[i+1]]
	if field[len(field)-1] == '\n' {
		return trimLineEnd(field)
	}
	return field[:len(field)-1]
}

// Null reports whether a row's field is empty because it was one of the markers in [Format.Null].
func (c *Column) Null(row int) bool { return len(c.nulls) > 0 && c.nulls[c.kept.parsed(row)] }

func (c *Column) set(raw vector.Fields, quotes bool) {
	c.Fields, c.raw, c.quotes, c.nulls, c.kept = raw, raw, quotes, c.nulls[:0], nil
}

// ownBounds gives the column two offsets for each row, and returns the fields as they were. Those may share its memory.
func (c *Column) ownBounds(rows int) (before vector.Fields, bounds []uint32) {
	if cap(c.bounds) < 2*rows {
		c.bounds = make([]uint32, 4*rows)
	}
	before = c.Fields
	c.Bounds, c.Stride = c.bounds[:2*rows], 2
	return before, c.Bounds
}

func (c *Column) setEmpty(rows int, data []byte) {
	c.set(vector.Fields{Data: data}, false)
	_, bounds := c.ownBounds(rows)
	for i := range bounds {
		bounds[i] = uint32(i % 2)
	}
}

// unwrap narrows the fields to leave out quotes and the CR of a CRLF.
func (c *Column) unwrap(rows int, lastInRow bool) {
	raw, bounds := c.ownBounds(rows)
	quotes := c.quotes
	for i, at := 0, 0; i+1 < len(bounds); i, at = i+2, at+raw.Stride {
		from, to := unwrap(raw.Data, raw.Bounds[at], raw.Bounds[at+1]-1, quotes, lastInRow)
		bounds[i], bounds[i+1] = from, to+1
	}
}

// emptyNulls empties the unquoted fields that are the format's markers.
func (c *Column) emptyNulls(rows int, format *Format) {
	before, bounds := c.ownBounds(rows)
	c.nulls = slices.Grow(c.nulls, rows)[:rows]
	for row := range rows {
		start, next := before.Bounds[row*before.Stride], before.Bounds[row*before.Stride+1]
		if c.nulls[row] = format.IsNull(c.Data[start:next-1]) && !c.Quoted(row); c.nulls[row] {
			next = start + 1
		}
		bounds[2*row], bounds[2*row+1] = start, next
	}
}

// decode undoes doubled quotes and escapes, if a field has any.
func (c *Column) decode(rows int, s Syntax) {
	for row := range rows {
		if s.needsDecoding(c.Text(row), c.Quoted(row)) {
			c.rewrite(rows, func(dst []byte, fields *vector.Fields, row int) []byte {
				return s.appendDecoded(dst, fields.Text(row), c.Quoted(row))
			})
			return
		}
	}
}

// rewrite moves the column to memory of its own, since the input is read-only.
func (c *Column) rewrite(rows int, appendValue func(dst []byte, fields *vector.Fields, row int) []byte) {
	before, bounds := c.ownBounds(rows)
	text := c.text[:0]
	for row := range rows {
		start := len(text)
		text = appendValue(text, &before, row)
		bounds[2*row], bounds[2*row+1] = uint32(start), uint32(len(text)+1)
	}
	text = append(text, make([]byte, vector.Width)...)
	c.text, c.Data = text, text
}

func (c *Column) keep(rows []uint32, kept selection) {
	before, bounds := c.ownBounds(len(rows))
	for i, row := range rows {
		at := int(row) * before.Stride
		bounds[2*i], bounds[2*i+1] = before.Bounds[at], before.Bounds[at+1]
	}
	c.kept = kept
}
