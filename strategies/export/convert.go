package export

import (
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
	"github.com/bulkbench/bulkbench/strategies/option"
)

var (
	// ErrTooLong marks a value that does not fit in a cell.
	ErrTooLong = option.Errorf("the value is longer than the 32,767 characters of an Excel cell; set %v to cut it, or leave it out with %v",
		option.Name("Truncate"), option.Name("Columns"))

	errNotUTF8 = option.Errorf("the text is not valid UTF-8; convert it in a %v, or cast it to binary to get it as hex", option.Name("Query"))
)

// converter turns database values into cells, for every writer. Each goroutine needs its own.
type converter struct {
	location *time.Location
	truncate bool
	tally    *tally

	make    xlsx.Cells
	cells   []xlsx.Cell
	parsers []timeParser // one for each column
}

func newConverter(opts Options, tally *tally) *converter {
	return &converter{location: opts.Location, truncate: opts.Truncate, tally: tally, parsers: make([]timeParser, len(tally.columns))}
}

// convert returns a cell for each value. They are valid until the next call or the batch's release.
func (c *converter) convert(r sheetBatch) ([]xlsx.Cell, error) {
	c.make.Reset()
	c.cells = slices.Grow(c.cells[:0], len(r.Values))[:len(r.Values)]
	row, column := r.before+1, 0
	for i, v := range r.Values {
		cell, how := c.cell(r.Batch, v, column)
		if cell.Kind == xlsx.Text && (len(cell.Value) > xlsx.MaxText || !utf8.Valid(cell.Value)) {
			var err error
			if cell.Value, how, err = c.fit(cell.Value); err != nil {
				return nil, fmt.Errorf("row %d, column %q: %w", row, r.Columns[column].Name, err)
			}
		}
		if how != unchanged {
			c.tally.add(how, column, row)
		}
		c.cells[i] = cell
		if column++; column == len(r.Columns) {
			row, column = row+1, 0
		}
	}
	return c.cells, nil
}

// cell follows the column's declared kind where the value agrees, and keeps it as it is otherwise.
func (c *converter) cell(b *snapshot.Batch, v snapshot.Value, index int) (xlsx.Cell, change) {
	column := &b.Columns[index]
	var number xlsx.Cell
	switch kind := column.Kind; v.Type {
	case snapshot.Null:
		return xlsx.Cell{}, unchanged
	case snapshot.Binary:
		return c.make.Hex(b.Bytes(v)), unchanged
	case snapshot.Text:
		return c.text(b.Bytes(v), kind, index), unchanged
	case snapshot.Int:
		if kind == snapshot.Boolean && (v.Int() == 0 || v.Int() == 1) {
			return c.make.Bool(v.Int() == 1), unchanged
		}
		if number = c.make.Int(v.Int()); kind.Temporal() {
			number = c.temporalNumber(float64(v.Int()), kind, number)
		}
	case snapshot.Float:
		if number = c.make.Float(v.Float()); kind.Temporal() {
			number = c.temporalNumber(v.Float(), kind, number)
		}
	case snapshot.Digits:
		if column.Computed {
			var inexact bool
			if number, inexact = c.make.Computed(b.Bytes(v)); inexact {
				return number, rounded
			}
		} else {
			number = xlsx.Decimal(b.Bytes(v))
		}
	}
	// NaN, the infinities and early dates are text too, but not for their length.
	if number.Kind == xlsx.Text && !column.Kind.Temporal() && number.Value[len(number.Value)-1] <= '9' {
		return number, keptAsText
	}
	return number.WithScale(column.Scale), unchanged
}

func (c *converter) text(text []byte, kind snapshot.Kind, column int) xlsx.Cell {
	if kind.Temporal() {
		return c.temporalText(text, kind, &c.parsers[column])
	}
	if kind == snapshot.Boolean {
		if truth, err := strconv.ParseBool(string(text)); err == nil {
			return c.make.Bool(truth)
		}
	}
	return xlsx.Cell{Kind: xlsx.Text, Value: text}
}

// fit deals with text that may be too long or not valid.
func (c *converter) fit(text []byte) ([]byte, change, error) {
	clipped := xlsx.Clip(text)
	switch {
	case !utf8.Valid(clipped):
		return nil, unchanged, errNotUTF8
	case len(clipped) == len(text):
		return text, unchanged, nil
	case !c.truncate:
		return nil, unchanged, ErrTooLong
	default:
		return clipped, truncated, nil
	}
}
