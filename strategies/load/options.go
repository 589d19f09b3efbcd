package load

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Options tune a load. The zero value reads a CSV with a header, by the best strategy.
type Options struct {
	// Strategy is a name from [Strategies].
	Strategy string
	// Workers is how many connections a strategy may use, up to [MaxConnections]. Zero means one per core, up to 8.
	Workers int
	// BatchSize is the most rows in one statement. Zero leaves it to the strategy.
	BatchSize int

	// Format describes the input.
	Format records.Format
	// Lines, if set, names the column that gets each line whole, with no header or quoting.
	Lines string
	// Columns names a CSV's fields in order, in place of its header's names.
	Columns []string
	// DateFormat is "dmy" or "mdy" for dates that do not start with their year, which are otherwise refused.
	DateFormat column.DateFormat

	// Types maps columns of a new table to SQL types. The others are text, unless InferTypes is set.
	Types map[string]string
	// InferTypes reads the whole input beforehand, to give a new table types that change none of its values.
	InferTypes bool
	// Key lists the columns of a new table's primary key.
	Key []string
	// Replace deletes an existing table's rows, in the transaction that loads the new ones.
	Replace bool

	// TempDir is where a sort spills, and where InferTypes keeps a pipe's bytes. Empty means a temporary folder on a disk.
	TempDir string
	// Progress, if set, is told how many more rows have been sent. Calls may overlap.
	Progress func(rows int)
	// Waiting, if set, is told what the load is waiting for when a lock holds it up.
	Waiting func(option.Message)
}

// MaxConnections bounds the connections of one load, and with them its memory.
const MaxConnections = 16

// typeSyntax admits a type's name and nothing that could act, since types cannot be quoted.
const typeSyntax = `^(?i)[a-z_]\w*( precision| varying)? ?(\( *\d+ *(, *\d+ *)?\))?( unsigned| with(out)? time zone)?$`

// Validate reports options that no load could meet.
func (o Options) Validate() error {
	switch f := o.Format; {
	case o.Lines != "" && (f.Header || f.Delimiter != 0 || f.Escape || f.Ragged || f.Name != "" || o.Columns != nil || o.InferTypes):
		return option.Invalidf("%v takes each line whole, so it goes with none of %v, %v, %v, %v, %v, %v and %v", option.Name("Lines"),
			option.Name("Header"), option.Name("Delimiter"), option.Name("Escape"), option.Name("Ragged"), option.Name("Format"), option.Name("Columns"), option.Name("InferTypes"))
	case o.DateFormat != "" && o.DateFormat != column.DayFirst && o.DateFormat != column.MonthFirst:
		return option.Invalidf("%v is %s or %s, not %q", option.Name("DateFormat"), column.DayFirst, column.MonthFirst, o.DateFormat)
	}
	for _, name := range slices.Sorted(maps.Keys(o.Types)) {
		if !regexp.MustCompile(typeSyntax).MatchString(o.Types[name]) {
			return option.Invalidf("%v: %q, for %q, is not a type such as bigint, decimal(12,2) or timestamp with time zone", option.Name("Types"), o.Types[name], name)
		}
	}
	return cmp.Or(option.NotNegative("Workers", o.Workers), option.NotNegative("BatchSize", o.BatchSize), o.Format.Validate())
}
