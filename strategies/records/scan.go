package records

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// Parse is the axis of how fields are found.
var Parse = axis.Of[Parser]{Name: "parse", Values: []axis.Value[Parser]{
	{Name: "csv", Impl: newCSVParser},
	{Name: "bytes", Impl: newBytesParser},
	{Name: "swar", Impl: newSWARParser},
	{Name: "simd", Impl: newSIMDParser},
}}

// A Parser is a value of the [Parse] axis. It returns a function that fills the
// worker's batch from the start of the text left, and moves past those rows.
type Parser func(w *worker) func()

// Plan says how to scan a CSV input.
type Plan struct {
	blocks.Plan
	Parse Parser
}

// NewPlan is [blocks.NewPlan] for a choice that is also on the [Parse] axis.
func NewPlan(choice axis.Choice, workers, blockSize int) (Plan, error) {
	plan, err := blocks.NewPlan(choice, workers, blockSize)
	return Plan{plan, Parse.Pick(choice)}, err
}

// Scan hands the rows below the header to do, block by block, with the columns
// at the given indexes. Of several failures it returns the first in the input.
func (r *Reader) Scan(ctx context.Context, plan Plan, columns []int, do func(worker int, b *Block) error) (Summary, error) {
	var total Summary
	if r.Fields == 0 {
		return total, nil
	}
	workers := make([]*worker, plan.Workers)
	workerAt := func(i int) *worker {
		if workers[i] == nil {
			workers[i] = newWorker(r, plan.Parse, columns)
			workers[i].cancelled = ctx.Err
		}
		return workers[i]
	}
	frame := Framer(r.Delimiter)
	plan.Guess = func(i int, data []byte) (length, lines int) {
		if w := workerAt(i); w.kept != nil {
			return w.kept.frame(data, w.kernels, r.Delimiter, frame)
		}
		return frame(data)
	}
	err := r.in.Scan(ctx, plan.Plan, frame, func(i int, b *blocks.Block) error {
		w := workerAt(i)
		w.rest, w.line = b.Data, b.Line
		err := do(i, &Block{Index: b.Index, block: b, worker: w})
		return cmp.Or(w.failure(), err)
	})
	for _, w := range workers {
		if w != nil {
			total.add(w.summary)
		}
	}
	return total, err
}

// A Block is a run of whole rows. It is only valid during the call that receives it.
type Block struct {
	// Index grows with the position in the input, not always by one.
	Index int64

	block  *blocks.Block
	worker *worker
}

// Batches yields the block's rows in order. It ends early at a bad row that fails the scan, or on cancellation.
func (b *Block) Batches() iter.Seq[*Batch] {
	return func(yield func(*Batch) bool) {
		for w := b.worker; len(w.rest) > 0 && w.failure() == nil; {
			w.parse()
			w.summary.Rows += int64(w.batch.Len)
			if w.batch.Len > 0 && !yield(&w.batch) {
				return
			}
		}
	}
}

// InOrder is [blocks.Block.InOrder], but fails instead once a bad row has failed the scan.
func (b *Block) InOrder(do func() error) error {
	if err := b.worker.failure(); err != nil {
		return err
	}
	return b.block.InOrder(do)
}

// Later is [blocks.Block.Later], but fails instead once a bad row has failed the scan.
func (b *Block) Later(do func()) error {
	if err := b.worker.failure(); err != nil {
		return err
	}
	return b.block.Later(do)
}

// worker is what one goroutine keeps from block to block.
type worker struct {
	reader  *Reader
	columns []int
	parse   func()
	kernels vector.Kernels
	kept    *kept // set by the parsers that work on masks
	// cancelled is asked for each batch, since a block may take seconds.
	cancelled func() error

	rest    []byte // what is left of the block
	line    int64  // the line that rest starts on
	batch   Batch
	summary Summary
}

func newWorker(r *Reader, parser Parser, columns []int) *worker {
	w := &worker{reader: r, columns: columns, kernels: vector.Portable()}
	w.batch = Batch{Columns: make([]Column, len(columns)), worker: w}
	w.parse = parser(w)
	return w
}

// reject counts a bad row. A negative column blames the whole row.
func (w *worker) reject(line int64, column int, cause error) {
	err := &blocks.LineError{Input: w.reader.Name(), Line: line, Err: cause}
	if column >= 0 {
		err.Column = w.reader.describe(column)
	}
	w.summary.add(Summary{Bad: 1, FirstBad: []*blocks.LineError{err}})
}

func (w *worker) failure() error {
	if w.summary.Bad == 0 || w.reader.format.SkipBad {
		return w.cancelled()
	}
	return fmt.Errorf("%w (--skip-bad passes over such rows)", w.summary.FirstBad[0])
}

// badExamples is how many bad rows a summary describes.
const badExamples = 5

// Summary counts what a scan met.
type Summary struct {
	// Rows counts the rows that were in batches, rejected or not.
	Rows int64
	// Blank counts the rows that were left out because they were empty and of another width.
	Blank int64
	// Bad counts the rows that were malformed or rejected. FirstBad describes the first few.
	Bad      int64
	FirstBad []*blocks.LineError
}

// Append adds the summary of a later input.
func (s *Summary) Append(later Summary) {
	s.Rows, s.Blank, s.Bad = s.Rows+later.Rows, s.Blank+later.Blank, s.Bad+later.Bad
	s.FirstBad = append(s.FirstBad, later.FirstBad...)[:min(s.Bad, badExamples)]
}

// add adds a summary of other rows from the same input.
func (s *Summary) add(other Summary) {
	s.FirstBad, other.FirstBad = append(s.FirstBad, other.FirstBad...), nil
	slices.SortFunc(s.FirstBad, func(a, b *blocks.LineError) int { return cmp.Compare(a.Line, b.Line) })
	s.Append(other)
}
