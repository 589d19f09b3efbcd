// Package ticks finds the busiest minutes in futures market data, where each
// row is a snapshot of one contract and its volume is a running total.
//
// A contract's minute is a run of its ticks, in file order, with the same HH:MM
// and trading day. Its close is its highest volume, and what was traded in it is
// its close less the previous close. In a contract's first minute, and in one
// that closes lower than the one before because the counter restarted, it is the
// close less the minute's first tick. A later minute that closes at zero is a
// stray snapshot, and is skipped. The minute that starts first wins a tie.
package ticks

import (
	"context"
	"errors"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Options says what to find and how. The zero value finds the one busiest minute.
type Options struct {
	// Top is how many minutes to return. Zero means one, or with PerInstrument all.
	Top int
	// PerInstrument considers only each contract's busiest minute.
	PerInstrument bool
	// FromOpen counts a first minute, and one after a restart, from zero instead
	// of from its first tick. That is right only if the input holds every opening.
	FromOpen bool

	Columns Columns
	Format  records.Format

	// Strategy is a name from [Strategies]. Empty means the best.
	Strategy string
	// Workers defaults to one per core, and BlockSize to what suits the strategy.
	Workers, BlockSize int
}

// Result is the outcome of [Run].
type Result struct {
	// Minutes holds the busiest first.
	Minutes []Minute
	// Otherwise is the minute that would come first if FromOpen were the other way, if it is another.
	Otherwise *Minute
	// Summary counts the rows read and skipped.
	Summary records.Summary
}

// Minute is what one contract traded in one minute.
type Minute struct {
	// Time is HH:MM.
	Time string `json:"minute"`
	// Exchange and Day are empty if the input has no such column.
	Exchange   string `json:"exchange"`
	Volume     int64  `json:"volume"`
	Instrument string `json:"instrument"`
	Day        string `json:"tradingDay"`
}

// ErrNoTicks reports input without a single row that has a volume.
var ErrNoTicks = errors.New("the input holds no ticks")

// A keeper holds on to what the ticks read so far may still decide.
type keeper interface {
	// blockSize returns the size to use when the caller names none.
	blockSize(in *records.Reader, mapped bool) int
	// add takes the runs that one block forms. Workers call it at the same time.
	add(worker int, block *records.Block, runs []run) error
	// finish scores every minute.
	finish(ctx context.Context) (*scores, error)
}

var keepers = axis.Of[func(records.Plan, Options) keeper]{Name: "keep", Values: []axis.Value[func(records.Plan, Options) keeper]{
	{Name: "minutes", Impl: newMinuteKeeper},
	{Name: "edges", Impl: newEdgeKeeper},
}}

// Strategies returns the ways in which the task can be done. All give the same result.
func Strategies() axis.Space {
	const best = "read=mmap/fanout=errgroup/parse=simd/keep=edges"
	return axis.Space{
		Axes: []axis.Axis{blocks.Read, blocks.FanOut, records.Parse, keepers},
		Best: best,
		Ladder: []string{
			"read=bufio/fanout=serial/parse=csv/keep=minutes",
			"read=mmap/fanout=errgroup/parse=csv/keep=minutes",
			"read=mmap/fanout=errgroup/parse=bytes/keep=minutes",
			"read=mmap/fanout=errgroup/parse=bytes/keep=edges",
			best,
		},
	}
}

// Run reads the sources as one, in the order given, and returns the busiest minutes.
func Run(ctx context.Context, sources []blocks.Source, options Options) (*Result, error) {
	if options.Top < 0 {
		return nil, errors.New("ticks needs a Top of zero or more")
	}
	choice, err := Strategies().Parse(options.Strategy)
	if err != nil {
		return nil, err
	}
	plan, err := records.NewPlan(choice, options.Workers, options.BlockSize)
	if err != nil {
		return nil, err
	}
	j := job{options: options, plan: plan, mapped: choice[blocks.Read.Name] == "mmap", names: newNames()}
	j.keeper = keepers.Pick(choice)(plan, options)
	var result Result
	for i, source := range sources {
		summary, err := j.read(ctx, source, i)
		if err != nil {
			return nil, err
		}
		result.Summary.Append(summary)
	}
	scores, err := j.keeper.finish(ctx)
	if err != nil {
		return nil, err
	}
	best := scores.best.Sorted()
	if len(best) == 0 {
		return nil, ErrNoTicks
	}
	// An exchange plays no part in the rule, so only those that are reported must be valid text.
	for _, m := range append(best, scores.otherwise) {
		if m.exchange == invalidName {
			return nil, &blocks.LineError{Input: sources[m.position>>lineBits].Name, Line: m.position & (1<<lineBits - 1), Err: blocks.ErrEncoding}
		}
	}
	for _, m := range best {
		result.Minutes = append(result.Minutes, j.names.spell(m))
	}
	if scores.otherwise.position != best[0].position {
		result.Otherwise = new(j.names.spell(scores.otherwise))
	}
	return &result, nil
}

// job is what the files of one run share.
type job struct {
	options Options
	plan    records.Plan
	mapped  bool
	keeper  keeper
	names   *names
}

func (j *job) read(ctx context.Context, source blocks.Source, file int) (records.Summary, error) {
	in, err := records.Open(ctx, source, j.options.Format, j.options.Columns.wanted()...)
	if err != nil {
		return records.Summary{}, err
	}
	defer in.Close()
	if in.Fields == 0 {
		return records.Summary{}, nil
	}
	found, err := j.options.Columns.find(in)
	if err != nil {
		return records.Summary{}, err
	}
	plan := j.plan
	if j.options.BlockSize == 0 {
		plan.BlockSize = j.keeper.blockSize(in, j.mapped)
	}
	formers := make([]*former, plan.Workers)
	return in.Scan(ctx, plan, found.indexes, func(worker int, block *records.Block) error {
		if formers[worker] == nil {
			formers[worker] = newFormer(in, found, j.names, file)
		}
		return j.keeper.add(worker, block, formers[worker].runsOf(block))
	})
}
