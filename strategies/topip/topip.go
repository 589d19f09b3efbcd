// Package topip finds the most frequent IP addresses in lists and logs of any
// size, exactly, within a cap on memory.
package topip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// The defaults and limits of [Options].
const (
	DefaultK      = 100
	DefaultMemory = 1_000_000_000
	LeastMemory   = 64_000_000
)

var (
	// ErrMemory marks a job that does not fit in [Options.Memory] the way it was asked for.
	ErrMemory = errors.New("over the memory cap")
	// ErrNoAddresses marks input in which most lines have no address where one was looked for.
	ErrNoAddresses = errors.New("most lines have no address")
)

// Options describes a job. The zero value takes the first field of each line and uses the best strategy.
type Options struct {
	// K is how many addresses to return. Zero means [DefaultK].
	K int
	// Field is the position of the address in a line, from 1. Zero means the first.
	Field int
	// Delimiter, if set, makes the input CSV. Otherwise fields part at runs of blanks.
	Delimiter byte
	// Encoding names the text's encoding, if ASCII is no part of it and no byte order mark tells.
	Encoding string

	// Memory caps the task's own buffers, in bytes. Zero means [DefaultMemory].
	Memory int64
	// WholeProcess makes Memory cap the resident size of a program that does nothing
	// else meanwhile. It leaves room for code, and sets the garbage collector's limit.
	WholeProcess bool
	// TempDir is where to spill. Empty means the system's folder for temporary files.
	TempDir string

	// Strategy names one of [Strategies]. Axes left out keep their default.
	Strategy string
	// Workers is the most to use. Zero means one per core; a small Memory
	// allows fewer, and it takes a large input to use more than there are cores.
	Workers int
	// BlockSize is how many bytes a worker takes at a time. Zero means [blocks.DefaultBlockSize].
	BlockSize int
}

// Validate reports settings that no input could meet.
func (o Options) Validate() error {
	switch {
	case o.K < 0:
		return errors.New("-k must be 1 or more")
	case o.Field < 0 || o.Field > records.MaxColumns:
		return fmt.Errorf("--field must be from 1 to %d", records.MaxColumns)
	case o.Memory != 0 && o.Memory < LeastMemory:
		return errors.New("--memory must be 64MB or more")
	}
	return records.Format{Delimiter: o.Delimiter}.Validate()
}

// Result is what a job found.
type Result struct {
	// Top is ordered by count, largest first, and then by address, IPv4 first.
	Top []Entry
	// Counted is the number of lines with an address, and Skipped that of the
	// others. Blank lines and rows of empty cells are neither.
	Counted, Skipped int64
	// FirstSkipped locates the first few skipped lines.
	FirstSkipped []Place
	// TempBytes is the most temporary disk that was in use at once.
	TempBytes int64
	// Fallback says why the strategy handed the job to another, if it did.
	Fallback string
}

// An Entry is an address and the number of lines that it is on.
type Entry struct {
	Addr  netip.Addr
	Count uint64
}

// A Place is a line of an input.
type Place struct {
	Input string
	Line  int64
}

// Run counts the addresses in all the sources together.
func Run(ctx context.Context, sources []blocks.Source, options Options) (*Result, error) {
	j, err := newJob(sources, options)
	if err != nil {
		return nil, err
	}
	return j.run(ctx)
}

// A job is one run: what a value of the count axis reads from, and reports to.
type job struct {
	Options
	sources []blocks.Source
	text    int64 // a guess at their size
	plan    blocks.Plan
	parser  address.Parser
	counter counter
	budget  budget
	dir     *spill.Dir

	ranking  *ranking
	lines    census
	fallback string
}

func newJob(sources []blocks.Source, o Options) (*job, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	o.K, o.Field, o.Memory = cmp.Or(o.K, DefaultK), cmp.Or(o.Field, 1), cmp.Or(o.Memory, DefaultMemory)
	choice, err := Strategies().Parse(o.Strategy)
	if err != nil {
		return nil, err
	}
	j := &job{Options: o, sources: sources, parser: parse.Pick(choice)(), counter: count.Pick(choice), dir: &spill.Dir{Path: o.TempDir}}
	if j.plan, err = blocks.NewPlan(choice, o.Workers, o.BlockSize); err != nil {
		return nil, err
	}
	j.text = textSize(sources)
	j.plan.Workers = usefulWorkers(j.plan, j.text)
	j.budget, err = divide(o, choice, j.plan)
	j.plan.Workers = j.budget.workers
	return j, err
}

func (j *job) run(ctx context.Context) (_ *Result, err error) {
	if err := j.checkPaths(); err != nil {
		return nil, err
	}
	if j.WholeProcess {
		defer j.budget.limitHeap(j.counter.offHeap)()
	}
	if j.ranking, err = newRanking(j.K, j.budget.ranks); err != nil {
		return nil, err
	}
	defer j.ranking.free()
	if err := j.counter.count(ctx, j); err != nil {
		return nil, err
	}
	top, err := j.ranking.entries()
	if err != nil {
		return nil, err
	}
	return &Result{
		Top: top, Counted: j.lines.counted, Skipped: j.lines.skipped, FirstSkipped: j.firstSkipped(),
		TempBytes: j.dir.Peak(), Fallback: j.fallback,
	}, nil
}

// each runs do for the items 0 to n-1, on the job's workers.
func (j *job) each(ctx context.Context, n int, do func(worker, item int) error) error {
	return j.plan.FanOut.Each(ctx, j.plan.Workers, n, do)
}
