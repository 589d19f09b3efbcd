package records

import (
	"cmp"
	"context"
	"iter"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// Scan hands the rows below the header to do, block by block, with the columns at the given
// indexes, of which some may be [Absent]. Of several failures it returns the first in the input.
func (r *Reader) Scan(ctx context.Context, plan Plan, columns []int, do func(worker int, b *Block) error) (Summary, error) {
	if err := plan.Validate(); err != nil {
		return Summary{}, err
	}
	plan = plan.WithDefaults()
	return r.scan(ctx, plan, columns, make([]*worker, plan.FirstWorker()+plan.Workers), do)
}

// scan reuses the workers of earlier files, which it finds under their numbers.
func (r *Reader) scan(ctx context.Context, plan Plan, columns []int, workers []*worker, do func(worker int, b *Block) error) (Summary, error) {
	if r.Fields == 0 {
		return Summary{}, nil
	}
	workerAt := func(i int) *worker {
		if workers[i] == nil || workers[i].reader != r {
			workers[i] = workerFor(r, plan.Parse, columns, workers[i])
			workers[i].cancelled = ctx.Err
		}
		return workers[i]
	}
	frame, checkColumns := r.Framer(), func() error { return nil }
	if r.log != nil {
		frame, checkColumns = frameLines(), r.followLog(&plan.Plan, columns)
	} else {
		plan.Guess = func(i int, data []byte) (length, lines int) { return workerAt(i).frame(data, frame) }
	}
	err := r.in.Scan(ctx, plan.Plan, frame, func(i int, b *blocks.Block) error {
		w := workerAt(i)
		w.begin(b)
		err := do(i, &Block{Reader: r, Position: r.start + Position(b.Offset), Index: b.Index, block: b, worker: w})
		w.noteEnding(b)
		return cmp.Or(w.failure(), err)
	})

	total := Summary{Titled: r.Titles > 0}
	var end ending
	for _, w := range workers[plan.FirstWorker():][:plan.Workers] {
		if w != nil && w.reader == r {
			total.interleave(w.summary)
			end.add(w.ending)
		}
	}
	if err == nil {
		err = r.checkEnding(end)
	}
	return total, cmp.Or(r.explainOpenQuote(err), checkColumns())
}

// A Block is a run of whole rows. It is only valid during the call that receives it.
type Block struct {
	// Reader is the file that the rows come from.
	Reader *Reader
	// Position is where the block starts.
	Position Position
	// Index grows with the position in that file, not always by one.
	Index int64

	block  *blocks.Block
	worker *worker
}

// Has reports whether the block's file has a wanted column, which only an optional one may lack.
func (b *Block) Has(column int) bool { return b.worker.columns[column] != Absent }

// Batches yields the block's rows in order. It ends early at a bad row that fails the scan, or on cancellation.
func (b *Block) Batches() iter.Seq[*Batch] { return b.worker.batches }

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

// LaterInFile is [blocks.Block.LaterInFile], but fails instead once a bad row has failed the scan.
func (b *Block) LaterInFile(do func(earlierDone bool)) error {
	if err := b.worker.failure(); err != nil {
		return err
	}
	return b.block.LaterInFile(do)
}
