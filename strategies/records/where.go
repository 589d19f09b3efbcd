package records

import (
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
	// quoted says that Value is text whatever the field looks like.
	quoted bool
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
		c.value, c.quoted = c.value[1:len(value)-1], true
	case !strings.ContainsAny(c.Operator, "<>"):
	case value == "":
		return c, option.Invalidf("%v has no value to compare with", given)
	case regexp.MustCompile(`^\d\d?[/.-]\d\d?[/.-]\d{4}\b`).MatchString(value):
		return c, option.Invalidf("%v would not order dates by time; only those written as in 2024-01-31 compare so", given)
	case isNumber(value):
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
