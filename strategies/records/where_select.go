package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// A Selector applies a filter for one worker.
type Selector struct {
	conditions []condition
	rows       []uint32
	values     []float64
	plain      []byte
}

// NewSelector returns a selector for the filter.
func (f Filter) NewSelector() *Selector { return &Selector{conditions: f.conditions} }

// Apply narrows a batch to the rows that meet the filter, which may be none.
// The batch's last columns must be those of [Filter.Fields].
func (s *Selector) Apply(b *Batch) {
	for i := 0; i < len(s.conditions) && b.Len > 0; i++ {
		c, column := &s.conditions[i], len(b.Columns)-len(s.conditions)+i
		s.rows = slices.Grow(s.rows[:0], b.Len)[:b.Len]
		var kept int
		switch {
		case c.Numeric:
			kept = s.selectNumbers(c, b, column)
		case c.Operator == "~":
			kept = selectContaining(c, &b.Columns[column], s.rows)
		case strings.ContainsAny(c.Operator, "<>"):
			kept = s.selectInOrder(c, b, column)
		default:
			kept = selectEqual(c, &b.Columns[column], s.rows)
		}
		if kept < b.Len {
			b.Keep(s.rows[:kept])
		}
	}
	if finish := b.worker.afterFilter; finish != nil && b.Len > 0 {
		finish()
	}
}

// DropRejected narrows the batch to the rows that have not been rejected, and reports whether it lost any.
func (b *Batch) DropRejected() bool {
	if len(b.worker.rejected) == 0 {
		return false
	}
	before, rows := b.Len, make([]uint32, 0, b.Len)
	for row := range b.Len {
		if !b.worker.rejected[b.Line(row)] {
			rows = append(rows, uint32(row))
		}
	}
	b.Keep(rows)
	return b.Len < before
}

// The loops below write every row's number, and only count those that are kept: a branch could not be predicted.

func selectEqual(c *condition, column *Column, rows []uint32) (kept int) {
	var head [8]byte
	mask := uint64(1)<<(8*copy(head[:], c.value)) - 1
	word, size, unequal := binary.LittleEndian.Uint64(head[:]), uint32(len(c.value)+1), c.holds[0]
	data, bounds, stride := column.Data, column.Bounds, column.Stride
	for row := range rows {
		start, next := bounds[row*stride], bounds[row*stride+1]
		equal := oneIf(binary.LittleEndian.Uint64(data[start:start+8])&mask^word|uint64(next-start^size) == 0)
		if size > 9 && equal == 1 {
			equal = oneIf(bytes.Equal(data[start:next-1], c.value))
		}
		rows[kept] = uint32(row)
		kept += equal ^ unequal
	}
	return kept
}

func selectContaining(c *condition, column *Column, rows []uint32) (kept int) {
	for row := range rows {
		rows[kept] = uint32(row)
		kept += oneIf(bytes.Contains(column.Text(row), c.value))
	}
	return kept
}

// selectInOrder compares bytes. It rejects the fields for which that is unlikely to be what was meant.
func (s *Selector) selectInOrder(c *condition, b *Batch, column int) (kept int) {
	const timeAt = len("2024-01-31")
	hasTime := func(date []byte) bool { return len(date) > timeAt && (date[timeAt] == 'T' || date[timeAt] == ' ') }
	s.plain = append(s.plain[:0], c.value...)
	isDate := startsAsISODate(c.value)
	for row := range s.rows {
		text := b.Columns[column].Text(row)
		switch {
		case len(text) == 0:
			continue
		case isDate && startsAsISODate(text):
			if hasTime(text) && hasTime(s.plain) {
				s.plain[timeAt] = text[timeAt]
			}
		case c.quoted:
		case isDate && bytes.ContainsAny(text, "0123456789"):
			b.Reject(row, column, c.mismatch(text, "is not written as in 2024-01-31, so it does not compare with a date"))
			continue
		case !math.IsNaN(vector.PlainDecimal(text, '.')):
			b.Reject(row, column, c.mismatch(text, "is a number, and the value is not; give one number for each condition, or put the value in quotes to compare them as text"))
			continue
		}
		s.rows[kept] = uint32(row)
		kept += c.holds[bytes.Compare(text, s.plain)+1]
	}
	return kept
}

// startsAsISODate reports text that starts with a year and a month, as in 2024-01.
func startsAsISODate(text []byte) bool {
	return len(text) >= 7 && text[4] == '-' && max(text[0]-'0', text[1]-'0', text[2]-'0', text[3]-'0', text[5]-'0', text[6]-'0') <= 9
}

func (c *condition) mismatch(field []byte, problem string) error {
	return errorOfKind(ErrAmbiguous, "for %v, %s %s", option.Name("Where").To(c.Column+c.Operator+c.Value), Excerpt(field), problem)
}

func (s *Selector) selectNumbers(c *condition, b *Batch, column int) (kept int) {
	if text := b.Columns[column].Text(0); startsAsISODate(text) {
		b.Reject(0, column, c.mismatch(text, "is a date, and the value a number; put the value in quotes to compare them as text"))
	}
	var faithful bool
	s.values, faithful = b.Floats(column, s.values)
	faithful = faithful && Faithful(c.value, c.nearest)
	for row, value := range s.values {
		s.rows[kept] = uint32(row)
		if !faithful && value == c.nearest {
			var isNumber bool
			if s.plain, isNumber = b.AppendPlain(s.plain[:0], row, column); isNumber {
				kept += c.holds[cmp.Compare(pointNotation.Compare(s.plain, c.value), 0)+1]
			}
			continue
		}
		kept += oneIf(value < c.nearest)&c.holds[0] | oneIf(value == c.nearest)&c.holds[1] | oneIf(value > c.nearest)&c.holds[2]
	}
	return kept
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
