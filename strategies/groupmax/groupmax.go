// Package groupmax finds each group's largest row in a CSV input of any size.
//
// Values compare exactly, and the earliest row wins a tie, within a group and
// between groups. An empty key is a group of its own. A row with an empty value
// takes no part. Memory grows with the number of groups, not of rows.
package groupmax

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Options says what to find and how. Only Key and Value are required.
type Options struct {
	// Key and Value are columns, each by header name or by position from 1.
	Key, Value string
	// Top keeps only that many groups. Zero keeps all.
	Top    int
	Format records.Format

	// Strategy is a name from [Strategies]. Empty means the best.
	Strategy string
	// Workers defaults to one per core, and BlockSize to [blocks.DefaultBlockSize].
	Workers, BlockSize int
}

// Result is the outcome of [Run].
type Result struct {
	// Header is the header row as it stands in the input, or empty if there is none.
	Header string
	// Rows holds each group's winner, largest value first.
	Rows []Row
	// Summary counts the rows read and skipped.
	Summary records.Summary
}

// Row is a group's winning row.
type Row struct {
	// Key and Value are its fields, without quotes.
	Key   string `json:"key"`
	Value string `json:"value"`
	// Text is the row as it stands in the input, without its line end, and Line is where it starts.
	Text string `json:"row"`
	Line int64  `json:"line"`
}

var tables = axis.Of[func(workers int) table]{Name: "table", Values: []axis.Value[func(int) table]{
	{Name: "locked", Impl: newLockedTable},
	{Name: "sharded", Impl: newShardedTable},
	{Name: "private", Impl: newPrivateTable},
	{Name: "open", Impl: newOpenTable},
	{Name: "hybrid", Impl: newHybridTable},
}}

// Strategies returns the ways in which the task can be done. All give the same result.
func Strategies() axis.Space {
	const best = "read=mmap/fanout=errgroup/parse=simd/table=hybrid"
	return axis.Space{
		Axes: []axis.Axis{blocks.Read, blocks.FanOut, records.Parse, tables},
		Best: best,
		Ladder: []string{
			"read=bufio/fanout=serial/parse=csv/table=locked",
			"read=bufio/fanout=channel/parse=csv/table=locked",
			"read=bufio/fanout=channel/parse=bytes/table=locked",
			"read=bufio/fanout=channel/parse=bytes/table=private",
			"read=mmap/fanout=errgroup/parse=bytes/table=private",
			"read=mmap/fanout=errgroup/parse=simd/table=private",
			"read=mmap/fanout=errgroup/parse=simd/table=open",
			best,
		},
	}
}

// Run reads source and returns each group's largest row.
func Run(ctx context.Context, source blocks.Source, options Options) (*Result, error) {
	found, err := run(ctx, source, options)
	if err != nil {
		return nil, err
	}
	result := found.Result
	result.Rows = slices.AppendSeq(make([]Row, 0, len(found.places)), found.rows)
	return &result, nil
}

// Iterate is [Run] for millions of groups. It saves the memory of Result.Rows by yielding the rows instead.
func Iterate(ctx context.Context, source blocks.Source, options Options) (*Result, iter.Seq[Row], error) {
	found, err := run(ctx, source, options)
	if err != nil {
		return nil, nil, err
	}
	return new(found.Result), found.rows, nil
}

func run(ctx context.Context, source blocks.Source, options Options) (*ranking, error) {
	if options.Key == "" || options.Value == "" || options.Top < 0 {
		return nil, errors.New("groupmax needs a Key, a Value, and a Top of zero or more")
	}
	choice, err := Strategies().Parse(options.Strategy)
	if err != nil {
		return nil, err
	}
	plan, err := records.NewPlan(choice, options.Workers, options.BlockSize)
	if err != nil {
		return nil, err
	}
	in, err := records.Open(ctx, source, options.Format, options.Key, options.Value)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	columns, notation, err := settle(in, options)
	if err != nil {
		return nil, err
	}

	groups := tables.Pick(choice)(plan.Workers)
	perWorker := make([]*rows, plan.Workers)
	summary, err := in.Scan(ctx, plan, columns, func(worker int, block *records.Block) error {
		if perWorker[worker] == nil {
			perWorker[worker] = &rows{in: in, notation: notation}
		}
		r := perWorker[worker]
		for r.Batch = range block.Batches() {
			r.convert()
			groups.add(worker, r)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found := &ranking{Result: Result{Header: in.Header, Summary: summary}, sets: groups.merge(notation), notation: notation}
	if options.Top > 0 {
		found.keepTop(options.Top)
	}
	return found, found.sort(ctx, plan.Plan, in)
}

// settle returns the indexes of the key and value columns, and how the values are written.
func settle(in *records.Reader, options Options) (columns []int, notation records.Notation, err error) {
	if in.Fields == 0 {
		return nil, notation, fmt.Errorf("%s has no rows", in.Name())
	}
	key, keyErr := in.Find(options.Key, "--key")
	value, valueErr := in.Find(options.Value, "--value")
	if err := cmp.Or(in.CheckHeader(), keyErr, valueErr); err != nil {
		return nil, notation, err
	}
	notation, err = in.Notation(value)
	return []int{keyColumn: key, valueColumn: value}, notation, err
}
