package export

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

var (
	// ErrSelection marks a column, order or filter that does not suit the table.
	ErrSelection = errors.New("cannot select the rows")
	// ErrWrites marks a query that is refused because it does more than read.
	ErrWrites = snapshot.ErrWrites
	// ErrIncomplete marks a result that the server cut short, as MySQL does with a long GROUP_CONCAT.
	ErrIncomplete = snapshot.ErrIncomplete
)

// Source says which rows to export.
type Source struct {
	DB database.URL
	// Table names a table or view, and Query is a SELECT. Exactly one must be set.
	Table, Query string

	// Columns picks columns by name, or by position from 1. Empty means those of SELECT *.
	Columns []string
	// Where is a condition in SQL. Like Query, it must never be built from a request: use Filters.
	Where string
	// Filters are further conditions, whose columns are checked and whose values are bound.
	Filters []Filter
	// OrderBy sorts the rows. A table's primary key settles ties, and is the order if this is empty.
	OrderBy []Order
}

// Order is one column of a sort.
type Order struct {
	Column     string
	Descending bool
}

// ParseOrder reads COLUMN, COLUMN:asc or COLUMN:desc.
func ParseOrder(text string) Order {
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		if direction := strings.ToLower(text[colon+1:]); direction == "asc" || direction == "desc" {
			return Order{text[:colon], direction == "desc"}
		}
	}
	return Order{Column: text}
}

func (s Source) validate() error {
	switch {
	case s.DB.Dialect == "":
		return option.Invalidf("no database is named; set %v", option.Name("DB"))
	case (s.Table == "") == (s.Query == ""):
		return option.Invalidf("give either %v or %v", option.Name("Table"), option.Name("Query"))
	case s.Table != "":
		return s.DB.Dialect.CheckName(s.Table)
	default:
		return nil
	}
}

// findColumn returns the index of the column that has a name or position.
func findColumn(names []string, wanted string) (int, error) {
	i, err := records.FindColumn(names, records.Field{Name: wanted})
	if err != nil {
		return 0, fmt.Errorf("%w: %w", ErrSelection, err)
	}
	return i, nil
}
