// Package groupmax finds each group's largest row in CSV files or logs of any size.
//
// Values compare exactly, and the earliest row wins a tie, within a group and
// between groups. An empty key is a group of its own. A row with an empty value
// takes no part. Groups that do not fit in memory go to temporary files.
package groupmax

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Options says what to find and how. Only Key and Value are required.
type Options struct {
	// Key and Value are columns, each by header name or by position from 1.
	Key, Value string
	// MoreKeys lists further columns to group by.
	MoreKeys []string
	// Where lists conditions that a row must all meet, as [records.ParseFilter] reads them.
	Where []string
	// Top keeps only that many groups. Zero keeps all.
	Top    int
	Format records.Format

	// Memory caps the size of a process that does nothing else, at 64 MB or more.
	// The default is half of the free memory. Groups that do not fit go to TempDir.
	Memory  int64
	TempDir string
	// Strategy is a name from [Strategies]. Empty means the best.
	Strategy string
	// Workers defaults to one per core, and BlockSize to [blocks.DefaultBlockSize].
	Workers, BlockSize int
}

// Result is the outcome of [Run].
type Result struct {
	// Header is the header row as it stands in the first file, or empty if there is none.
	Header string
	// Rows holds each group's winner, largest value first.
	Rows []Row
	// Summary counts the rows read and skipped.
	Summary records.Summary
	// TempBytes is the most that temporary files held at once.
	TempBytes int64
	// Notices holds what the user should be told, and Strategy the full name of what ran.
	Notices  []option.Message
	Strategy string

	err error
}

// Err returns what ended the rows of [Iterate] early: cancellation, or a temporary file that could not be read.
func (r *Result) Err() error { return r.err }

// Row is a group's winning row.
type Row struct {
	// Key and Value are its fields, without quotes. Several keys are given as a row of CSV.
	Key   string `json:"key"`
	Value string `json:"value"`
	// Text is the row without its line end, in the form of the first file.
	Text string `json:"row"`
	// Line is where it starts. File names its input if there are several.
	Line int64  `json:"line"`
	File string `json:"file,omitempty"`
}

// Strategies returns the ways in which the task can be done. All give the same result.
func Strategies() axis.Space { return groupscan.Strategies() }

// Validate refuses options that no input could meet.
func (o Options) Validate() error {
	if o.Key == "" || o.Value == "" {
		return option.Invalidf("name the columns with %v and %v", option.Name("Key"), option.Name("Value"))
	}
	return cmp.Or(option.NotNegative("Top", o.Top), o.scan().Validate())
}

func (o Options) scan() groupscan.Options {
	keys := []records.Field{{Name: o.Key, Option: "Key"}}
	for _, key := range o.MoreKeys {
		keys = append(keys, records.Field{Name: key, Option: "MoreKeys"})
	}
	return groupscan.Options{
		Keys: keys, Values: []records.Field{{Name: o.Value, Option: "Value"}}, Where: o.Where, Format: o.Format,
		Memory: o.Memory, TempDir: o.TempDir, Strategy: o.Strategy, Workers: o.Workers, BlockSize: o.BlockSize,
	}
}

// Run reads source and returns each group's largest row.
func Run(ctx context.Context, source blocks.Source, options Options) (*Result, error) {
	result, rows, err := Iterate(ctx, source, options)
	if err != nil {
		return nil, err
	}
	if result.Rows = slices.AppendSeq([]Row{}, rows); result.err != nil {
		return nil, result.err
	}
	return result, nil
}

// Iterate is [Run] for more groups than fit in memory. It yields the rows instead of listing them, and
// frees its memory and temporary files as the loop ends. So loop over them once, and then check [Result.Err].
func Iterate(ctx context.Context, source blocks.Source, options Options) (*Result, iter.Seq[Row], error) {
	partial, err := Scan(ctx, source, options)
	if err != nil {
		return nil, nil, err
	}
	ranked, err := partial.Result(ctx, nil)
	if err != nil {
		partial.Close()
		return nil, nil, err
	}
	neverRead := runtime.AddCleanup(ranked, (*Partial).Close, partial)
	return ranked.Result, func(yield func(Row) bool) {
		neverRead.Stop()
		defer partial.Close()
		ranked.All(yield)
	}, nil
}
