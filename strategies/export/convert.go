package export

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

var (
	// ErrTooLong marks a value that does not fit in a cell.
	ErrTooLong = errors.New("the value is longer than the 32,767 characters of an Excel cell; use --truncate to cut it, or leave it out with --columns")

	errNotUTF8 = errors.New("the text is not valid UTF-8; convert it in a --query, or cast it to binary to get it as hex")
)

// converter turns database values into cells, for every writer. Each goroutine needs its own.
type converter struct {
	location  *time.Location
	truncate  bool
	truncated *atomic.Int64

	make    xlsx.Cells
	cells   []xlsx.Cell
	parsers []timeParser // one for each column
}

func newConverter(opts Options, truncated *atomic.Int64) *converter {
	return &converter{location: opts.Location, truncate: opts.Truncate, truncated: truncated}
}

// convert returns a cell for each value. They are valid until the next call or the batch's release.
func (c *converter) convert(r run) ([]xlsx.Cell, error) {
	if c.parsers == nil {
		c.parsers = make([]timeParser, len(r.Columns))
	}
	c.make.Reset()
	c.cells = slices.Grow(c.cells[:0], len(r.Values))[:len(r.Values)]
	column := 0
	for i, v := range r.Values {
		cell := c.cell(r.Batch, v, column)
		if cell.Kind == xlsx.Text && (len(cell.Value) > xlsx.MaxText || !utf8.Valid(cell.Value)) {
			var err error
			if cell.Value, err = c.fit(cell.Value); err != nil {
				return nil, fmt.Errorf("row %d, column %q: %w", r.before+int64(i/len(r.Columns))+1, r.Columns[column].Name, err)
			}
		}
		c.cells[i] = cell
		if column++; column == len(r.Columns) {
			column = 0
		}
	}
	return c.cells, nil
}

// cell follows the column's declared kind where the value agrees, and keeps it as it is otherwise.
func (c *converter) cell(b *snapshot.Batch, v snapshot.Value, column int) xlsx.Cell {
	kind := b.Columns[column].Kind
	switch v.Type {
	case snapshot.Text:
		text := b.Bytes(v)
		if isTemporal(kind) {
			return c.temporalText(text, kind, &c.parsers[column])
		}
		if kind == snapshot.Boolean {
			if truth, err := strconv.ParseBool(string(text)); err == nil {
				return c.make.Bool(truth)
			}
		}
		return xlsx.Cell{Kind: xlsx.Text, Value: text}
	case snapshot.Int:
		if kind == snapshot.Boolean && (v.Int() == 0 || v.Int() == 1) {
			return c.make.Bool(v.Int() == 1)
		}
		if isTemporal(kind) {
			return c.temporalNumber(float64(v.Int()), kind, c.make.Int(v.Int()))
		}
		return c.make.Int(v.Int())
	case snapshot.Float:
		if isTemporal(kind) {
			return c.temporalNumber(v.Float(), kind, c.make.Float(v.Float()))
		}
		return c.make.Float(v.Float())
	case snapshot.Digits:
		return xlsx.Decimal(b.Bytes(v))
	case snapshot.Binary:
		return c.make.Hex(b.Bytes(v))
	default:
		return xlsx.Cell{}
	}
}

// fit deals with text that may be too long or not valid.
func (c *converter) fit(text []byte) ([]byte, error) {
	clipped := xlsx.Clip(text)
	if !utf8.Valid(clipped) {
		return nil, errNotUTF8
	}
	if len(clipped) < len(text) {
		if !c.truncate {
			return nil, ErrTooLong
		}
		c.truncated.Add(1)
	}
	return clipped, nil
}
