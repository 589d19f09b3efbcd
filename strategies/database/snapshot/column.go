package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// Column describes one column of a result.
type Column struct {
	Name string
	Kind Kind
	// Scale is the declared number of decimals, where the values do not show it themselves.
	Scale int
	// Computed marks a decimal that is the result of an expression, and is stored nowhere.
	Computed bool
	// Loose marks a column whose values need not be of its kind.
	Loose bool
	// Invisible marks a column that SELECT * leaves out.
	Invisible bool
	// Conversion, if set, is the SQL to select in place of the column's name.
	Conversion string
}

// SQL returns the expression for the column's value.
func (c Column) SQL(dialect database.Dialect) string {
	return cmp.Or(c.Conversion, dialect.Quote(c.Name))
}

// SelectList returns what follows SELECT to get the columns' values.
func SelectList(dialect database.Dialect, columns []Column) string {
	list := make([]string, len(columns))
	for i, column := range columns {
		list[i] = column.SQL(dialect)
	}
	return strings.Join(list, ", ")
}

// NeedConversion reports whether any of the columns has a Conversion.
func NeedConversion(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.Conversion != "" })
}

// Kind is what a column is declared to hold. Dates and times arrive as ISO 8601 text.
type Kind uint8

// The kinds of column.
const (
	Other Kind = iota
	Characters
	Integer
	Fractional
	Boolean
	Date
	DateTime
	// Instant is a date and time with a zone. Text that names none is in UTC.
	Instant
	Time
)

// Temporal reports whether the kind is a date, a time or both.
func (k Kind) Temporal() bool { return k >= Date }

// A number in a date column is a Julian day or Unix seconds only if it falls in the years 1800 to 2199.
const (
	FirstJulianDay  = 2378496.5
	EndJulianDay    = 2524593.5
	FirstUnixSecond = -5364662400
	EndUnixSecond   = 7258118400
	// Closer to 1970 than SmallestUnixSecond, only a midnight counts: 20240131 is no Unix time.
	SmallestUnixSecond = 100_000_000
)
