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
	"cmp"
	"context"
	"errors"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/option"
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
	// PerTick says that each tick has its own volume, so that a minute's is their sum.
	// RunningTotal says that the volume is a running total, however often it falls.
	PerTick, RunningTotal bool

	Columns Columns
	Format  records.Format

	// Strategy is a name from [Strategies]. Empty means the best.
	Strategy string
	// Workers defaults to one per core, and BlockSize to what suits the strategy.
	Workers, BlockSize int
}

// Validate reports settings that no input could meet.
func (o Options) Validate() error {
	switch {
	case o.PerTick && o.RunningTotal:
		return option.Invalidf("%v and %v contradict each other", option.Name("PerTick"), option.Name("RunningTotal"))
	case o.PerTick && o.FromOpen:
		return option.Invalidf("%v is for running totals, and has no meaning with %v", option.Name("FromOpen"), option.Name("PerTick"))
	}
	return cmp.Or(option.NotNegative("Top", o.Top), o.Format.Validate(), blocks.Plan{Workers: o.Workers, BlockSize: o.BlockSize}.Validate())
}

// Result is the outcome of [Run].
type Result struct {
	// Minutes holds the busiest first.
	Minutes []Minute
	// Otherwise is the minute that would come first if FromOpen were the other way, if it is another.
	Otherwise *Minute
	// Summary counts the rows read and skipped.
	Summary records.Summary
	// Strategy is the full name of the strategy that ran.
	Strategy string
	// Notices is what the user should be told.
	Notices []option.Message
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

var errTooMuch = errors.New("the volumes of the minute that starts here add up to 2^53 or more, which is past the limit")

// A keeper holds on to what the ticks read so far may still decide.
type keeper interface {
	// blockSize returns the size to use when the caller names none. The file's size is known if it is mapped.
	blockSize(fileSize int64, mapped bool) int
	// add takes the bars that one block forms. Workers call it at the same time.
	add(worker int, block *records.Block, bars []bar) error
	// finish returns each contract's history, by name, and the scores of the minutes that those have closed.
	finish(ctx context.Context) ([]history, *scores, error)
}

var keepers = axis.Of[func(records.Plan, *Options) keeper]{Name: "keep", Values: []axis.Value[func(records.Plan, *Options) keeper]{
	{Name: "minutes", Impl: newMinuteKeeper},
	{Name: "edges", Impl: newEdgeKeeper},
}}

// Strategies returns the ways in which the task can be done. All give the same result.
func Strategies() axis.Space {
	const best = "read=auto/fanout=errgroup/parse=simd/keep=edges"
	return axis.Space{
		Axes:     []axis.Axis{blocks.Read, blocks.FanOut, records.Parse, keepers},
		Optional: []axis.Axis{blocks.Inflate},
		Best:     best,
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
	partial, err := Scan(ctx, blocks.Join(sources...), options)
	if err != nil {
		return nil, err
	}
	defer partial.Close()
	return partial.Result(ctx, nil)
}

// Scan is the first half of [Run]. The partial result must be closed.
func Scan(ctx context.Context, source blocks.Source, options Options) (*Partial, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	choice, err := Strategies().Parse(options.Strategy)
	if err != nil {
		return nil, err
	}
	plan, err := records.NewPlan(choice, options.Workers, options.BlockSize)
	if err != nil {
		return nil, err
	}
	source.Inflate = plan.Inflate
	p := &Partial{options: options, names: newNames()}
	if p.table, err = records.OpenTable(ctx, source, options.Format, options.Columns.fields()...); err != nil {
		return nil, explainInstrument(err)
	}
	keeper := keepers.Pick(choice)(plan, &p.options)
	if options.BlockSize == 0 {
		size, known := p.table.First.Size()
		plan.BlockSize = keeper.blockSize(size, known && plan.Resolve(choice)[blocks.Read.Name] == "mmap")
	}
	builders := make([]*barBuilder, plan.Workers)
	p.summary, err = p.table.Scan(ctx, plan, func(worker int, block *records.Block) error {
		if builders[worker] == nil {
			builders[worker] = &barBuilder{options: &p.options, names: nameCache{shared: p.names, spellings: groups.NewIndex()}}
		}
		return keeper.add(worker, block, builders[worker].barsOf(block))
	})
	if err == nil {
		p.contracts, p.scores, err = keeper.finish(ctx)
	}
	if err != nil {
		p.Close()
		return nil, explainInstrument(err)
	}
	p.options.Strategy = Strategies().Name(plan.Resolve(choice))
	return p, nil
}

func explainInstrument(err error) error {
	const instrument option.Name = "Instrument"
	if errors.Is(err, records.ErrNoColumn) && option.Asks(err, instrument) {
		return option.Errorf("%w; if each file holds one contract, set %v", err, instrument.To(records.None))
	}
	return err
}
