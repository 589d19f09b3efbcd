// Package groupby counts and sums the rows of CSV files and logs by key, for any number of groups.
//
// Sums, minima and maxima are exact decimals, the same for every strategy and
// number of workers. A mean is rounded to [MeanDigits] significant digits.
package groupby

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

const (
	// DefaultMemory is the cap if [Options] has none.
	DefaultMemory = 1e9
	// MeanDigits is the number of significant digits in a mean, unless it has more before the point.
	MeanDigits = 15
	// MaxDigits is the length of the longest value, written out without an exponent.
	MaxDigits = 1000
)

// Options says what to work out and how. The zero value counts the rows.
// A column is given by its name, or by its position from 1.
type Options struct {
	// Keys lists the columns to group by. With none there is one group.
	Keys []string
	// Aggregates holds any of count, sum:COL, min:COL, max:COL and mean:COL. The default is count.
	// An empty value takes no part in the last four.
	Aggregates []string
	// Where lists conditions that a row must all meet, as [records.ParseFilter] reads them.
	Where []string
	// Top, if not zero, keeps only that many groups, and orders them by the first aggregate, largest first.
	Top    int
	Format records.Format

	// Memory caps the size of a process that does nothing else, at 64 MB or more. Groups that do not fit go to TempDir.
	Memory  int64
	TempDir string
	// Strategy is a name from [Strategies]. Empty means the best.
	Strategy string
	// Workers defaults to one per core, and BlockSize to [blocks.DefaultBlockSize].
	Workers, BlockSize int
}

// Result is the outcome of [Run].
type Result struct {
	// Columns names the keys and then the aggregates, as in region, count, sum_amount.
	Columns []string
	// Rows has a row for each group, in the order of the keys' bytes. An aggregate of no values is empty.
	Rows [][]string

	// Summary counts the rows read and skipped.
	Summary records.Summary
	// TempBytes is the most that temporary files held at once.
	TempBytes int64
	// Notices holds what the user should be told, and Strategy the full name of what ran.
	Notices  []option.Message
	Strategy string
}

// Strategies returns the ways in which the task can be done. All give the same result.
func Strategies() axis.Space { return groupscan.Strategies() }

// Validate refuses options that no input could meet.
func (o Options) Validate() error {
	q, err := parseQuery(o)
	return cmp.Or(err, option.NotNegative("Top", o.Top), q.scan.Validate())
}

// Run reads source and returns its groups.
func Run(ctx context.Context, source blocks.Source, options Options) (*Result, error) {
	rows, err := Query(ctx, source, options)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result := rows.Result
	for rows.Next() {
		row := make([]string, len(result.Columns))
		for i, field := range rows.Fields() {
			row[i] = string(field)
		}
		result.Rows = append(result.Rows, row)
	}
	if rows.Err() != nil {
		return nil, rows.Err()
	}
	return &result, nil
}

// Query is [Run] for more groups than fit in memory. It returns a reader of the rows, which must be closed.
func Query(ctx context.Context, source blocks.Source, options Options) (*Rows, error) {
	partial, err := Scan(ctx, source, options)
	if err != nil {
		return nil, err
	}
	rows, err := partial.Result(ctx, nil)
	if err != nil {
		partial.Close()
	}
	return rows, err
}

// A query is the options, parsed.
type query struct {
	scan       groupscan.Options
	aggregates []aggregate
	counted    bool
	top        int
}

type function int

const (
	count function = iota
	sum
	minimum
	maximum
	mean
)

var functionNames = []string{count: "count", sum: "sum", minimum: "min", maximum: "max", mean: "mean"}

// An aggregate is a function of one of the scan's value columns.
type aggregate struct {
	function function
	column   int
}

func parseQuery(o Options) (*query, error) {
	q := &query{top: o.Top, scan: groupscan.Options{
		Where: o.Where, Format: o.Format, Memory: cmp.Or(o.Memory, DefaultMemory),
		TempDir: o.TempDir, Strategy: o.Strategy, Workers: o.Workers, BlockSize: o.BlockSize,
	}}
	for _, key := range o.Keys {
		q.scan.Keys = append(q.scan.Keys, records.Field{Name: key, Option: "Keys"})
	}
	if len(o.Aggregates) == 0 {
		o.Aggregates = []string{"count"}
	}
	for _, text := range o.Aggregates {
		name, column, hasColumn := strings.Cut(text, ":")
		a := aggregate{function: function(slices.Index(functionNames, name))}
		if a.function < 0 || a.function == count && hasColumn || a.function != count && column == "" {
			return q, option.Invalidf("%v is none of count, sum:COL, min:COL, max:COL and mean:COL", option.Name("Aggregates").To(text))
		}
		if a.function == count {
			q.counted = true
		} else if a.column = slices.IndexFunc(q.scan.Values, func(f records.Field) bool { return f.Name == column }); a.column < 0 {
			a.column = len(q.scan.Values)
			q.scan.Values = append(q.scan.Values, records.Field{Name: column, Option: "Aggregates"})
		}
		q.aggregates = append(q.aggregates, a)
	}
	return q, nil
}

// columns names the result's columns after those of the first file.
func (q *query) columns(first *records.Reader) (names []string) {
	name := func(field records.Field) string {
		if i, err := records.FindColumn(first.Names, field); err == nil && i < len(first.Names) && strings.TrimSpace(first.Names[i]) != "" {
			return strings.TrimSpace(first.Names[i])
		}
		if strings.Trim(field.Name, "0123456789") == "" {
			return "column" + field.Name
		}
		return field.Name
	}
	for _, key := range q.scan.Keys {
		names = append(names, name(key))
	}
	for _, a := range q.aggregates {
		if a.function == count {
			names = append(names, "count")
		} else {
			names = append(names, fmt.Sprint(functionNames[a.function], "_", name(q.scan.Values[a.column])))
		}
	}
	return names
}
