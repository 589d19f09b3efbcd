// Package topip finds the most frequent IP addresses in lists and logs of any
// size, exactly, within a cap on memory.
package topip

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/netip"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

var (
	// ErrMemory marks a job that does not fit in [Options.Memory] the way it was asked for.
	ErrMemory = errors.New("over the memory cap")
	// ErrNoAddresses marks input in which most lines have no address where one was looked for.
	ErrNoAddresses = errors.New("most lines have no address")
	// ErrAddressMoves marks input in which the address is not always in the same field.
	ErrAddressMoves = errors.New("the address moves between fields")
)

// Result is what a job found.
type Result struct {
	// Top is ordered by count, largest first, and then by address, IPv4 first.
	Top []Entry
	// Counted is the number of lines with an address, and Skipped that of the others.
	// Blank lines, comments, rows of empty cells and rows that fail Where are neither.
	Counted, Skipped int64
	// FirstSkipped locates the first few skipped lines.
	FirstSkipped []Place
	// TempBytes is the most temporary disk that was in use at once.
	TempBytes int64
	// Strategy is the full name of the strategy that ran.
	Strategy string
	// Notices is what the user should be told.
	Notices []option.Message
}

// An Entry is an address and the number of lines that it is on. With [Options.Prefix] it is the first address of a network.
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
	partial, err := Scan(ctx, blocks.Join(sources...), options)
	if err != nil {
		return nil, err
	}
	defer partial.Close()
	return partial.Result(ctx, nil)
}

// Scan is the first half of [Run]. The partial result must be closed.
func Scan(ctx context.Context, source blocks.Source, options Options) (*Partial, error) {
	j, err := newJob(source, options)
	if err != nil {
		return nil, err
	}
	return j.count(ctx)
}

// A job is one run: what a value of the count axis reads from, and reports to.
type job struct {
	Options
	choice   axis.Choice
	source   blocks.Source
	inputs   *blocks.List
	textSize int64 // a guess
	plan     blocks.Plan
	parser   address.Parser
	method   method
	budget   budget
	dir      *spill.Dir
	// countKnown, if set, counts fields by their text before any is parsed. It appends the indexes of those that it does not know.
	countKnown func(text []byte, starts, unknown []uint32) []uint32

	lines   lineCounts
	summary records.Summary
	// notices describes the inputs, given the summary.
	notices   func(records.Summary) []option.Message
	fallback  []option.Message
	tempBytes int64
	cleanups  []func()
}

func newJob(source blocks.Source, o Options) (*job, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	choice, err := Strategies().Parse(o.Strategy)
	if err != nil {
		return nil, err
	}
	o.K, o.Memory = cmp.Or(o.K, DefaultK), cmp.Or(o.Memory, DefaultMemory)
	j := &job{Options: o, choice: choice, source: source, parser: parse.Pick(choice)(), method: count.Pick(choice), dir: &spill.Dir{Path: o.TempDir}}
	if j.plan, err = blocks.NewPlan(choice, o.Workers, o.BlockSize); err != nil {
		return nil, err
	}
	var listing blocks.ListOptions
	if format, _, _ := o.tableForm(); o.isTable() {
		listing = format.ListOptions()
	}
	j.source.Inflate, j.plan.Unmapped = j.plan.Inflate, true
	if j.inputs, err = blocks.ListInputs(j.source, listing); err != nil {
		return nil, err
	}
	j.notices = func(records.Summary) []option.Message { return j.inputs.Notices }
	j.textSize = math.MaxInt64
	if size, known := j.inputs.TextSize(); known {
		j.textSize = size
	}
	j.plan.Workers = usefulWorkers(j.plan, j.textSize)
	if j.budget, err = divide(o, choice, j.plan); err != nil {
		return nil, err
	}
	j.plan.Workers = j.budget.workers
	j.budget.limitReading(&j.source, &j.plan, j.inputs)
	switch read := choice[blocks.Read.Name]; {
	case read == "direct":
		j.plan.MaxOpen = 1
	case read == "auto" && j.budget.reading < directSize(j.plan.Workers):
		choice[blocks.Read.Name] = "pread"
		j.plan.Read = blocks.Read.Pick(choice)
	}
	return j, nil
}

func (j *job) count(ctx context.Context) (*Partial, error) {
	if j.TempDir != "" { // A mistyped name should not fail an hour into the job.
		file, err := j.dir.Create()
		if err != nil {
			return nil, err
		}
		file.Close()
	}
	var offHeap int64
	if j.method.offHeap {
		offHeap = j.budget.counting
	}
	j.limitHeap(offHeap)
	report, err := j.method.count(ctx, j)
	if err != nil {
		j.release()
		return nil, err
	}
	return &Partial{job: j, report: report}, nil
}

func (j *job) onRelease(undo func()) { j.cleanups = append(j.cleanups, undo) }

// release gives back what the counts hold.
func (j *job) release() { j.releaseFrom(0) }

func (j *job) releaseFrom(first int) {
	for _, undo := range slices.Backward(j.cleanups[first:]) {
		undo()
	}
	j.cleanups = j.cleanups[:first]
}

// each runs do for the items 0 to n-1, on the job's workers.
func (j *job) each(ctx context.Context, n int, do func(worker, item int) error) error {
	return j.plan.FanOut.Each(ctx, j.plan.Workers, n, do)
}
