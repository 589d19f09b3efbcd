package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// A Filter is some conditions that a row must all meet. The zero value keeps every row.
type Filter struct{ conditions []condition }

// A Condition compares a column with a value.
type Condition struct {
	Column, Operator, Value string
	// Numeric says that they compare as numbers. Value is then written as in -1234.5.
	Numeric bool
}

type condition struct {
	Condition
	// value repeats Value, and nearest is its float64.
	value   []byte
	nearest float64
	// holds says, for a field that is less than, equal to and greater than value, whether the row is kept.
	holds [3]int
}

var operators = map[string][3]int{
	"=": {0, 1, 0}, "!=": {1, 0, 1}, "<": {1, 0, 0}, "<=": {1, 1, 0}, ">": {0, 0, 1}, ">=": {0, 1, 1}, "~": {},
}

// ParseFilter reads conditions of the form COL OP VALUE.
//
// The operators = and != compare text, and ~ means contains. The operators <, <=, > and >= compare
// numbers, or text where VALUE is not a number, and never hold for an empty field.
// Spaces around COL and VALUE are dropped. Quotes around VALUE keep its spaces, and make it text.
func ParseFilter(where []string) (Filter, error) {
	var f Filter
	for _, text := range where {
		c, err := parseCondition(text)
		if err != nil {
			return f, err
		}
		f.conditions = append(f.conditions, c)
	}
	// Conditions on text go first, so that they can rule out the fields that are no numbers.
	slices.SortStableFunc(f.conditions, func(a, b condition) int { return oneIf(a.Numeric) - oneIf(b.Numeric) })
	return f, nil
}

func parseCondition(text string) (condition, error) {
	given := option.Name("Where").To(text)
	parts := regexp.MustCompile(`(?s)^ *([^=<>~ ][^=<>~]*?) *(!=|<=|>=|[=<>~]) *(.*?) *$`).FindStringSubmatch(text)
	if parts == nil || strings.IndexAny(parts[3], "=<>~") == 0 {
		return condition{}, option.Invalidf("%v is not a column, one of = != ~ < <= > >=, and a value; put a value that starts with one of those in quotes", given)
	}
	value := parts[3]
	c := condition{Condition: Condition{Column: parts[1], Operator: parts[2]}, holds: operators[parts[2]], value: []byte(value)}
	switch {
	case len(value) >= 2 && value[0] == value[len(value)-1] && (value[0] == '"' || value[0] == '\''):
		c.value = c.value[1 : len(value)-1]
	case strings.ContainsAny(c.Operator, "<>") && isNumber(value):
		plain, err := Notation{Point: '.'}.AppendPlain(nil, c.value)
		if err != nil {
			return c, option.Invalidf("%v needs its number written as in -1234.5", given)
		}
		c.value, c.Numeric = plain, true
		c.nearest, _ = strconv.ParseFloat(string(plain), 64) // out of range gives infinity
	}
	c.Value = string(c.value)
	return c, nil
}

// Conditions returns the conditions, in the order in which they are applied.
func (f Filter) Conditions() (conditions []Condition) {
	for _, c := range f.conditions {
		conditions = append(conditions, c.Condition)
	}
	return conditions
}

// Fields returns the columns that the filter reads. A scan must ask for them after its own,
// and call [Selector.Apply] before it reads those: a log's are only taken apart for the rows that are kept.
func (f Filter) Fields() []Field {
	var fields []Field
	for _, c := range f.conditions {
		fields = append(fields, Field{Name: c.Column, Option: "Where", inFilter: true})
	}
	return fields
}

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
		case strings.ContainsAny(c.Operator, "<>~"):
			kept = selectText(c, &b.Columns[column], s.rows)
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

func selectText(c *condition, column *Column, rows []uint32) (kept int) {
	contains := c.Operator == "~"
	for row := range rows {
		rows[kept] = uint32(row)
		if text := column.Text(row); contains {
			kept += oneIf(bytes.Contains(text, c.value))
		} else if len(text) > 0 {
			kept += c.holds[bytes.Compare(text, c.value)+1]
		}
	}
	return kept
}

func (s *Selector) selectNumbers(c *condition, b *Batch, column int) (kept int) {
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
