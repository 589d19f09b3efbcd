// keep=edges: blocks hand in their runs in file order, and each is scored as
// soon as the contract's next one begins. All that outlives a block is the minute
// that each contract has open at its edge. The hand-in is serial, so blocks must
// be large enough to hold many ticks for each run.

package ticks

import (
	"context"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type edgeKeeper struct {
	contracts []history
	scores    *scores
	workers   int
	spare     sync.Pool // of *[]run
}

func newEdgeKeeper(plan records.Plan, options Options) keeper {
	return &edgeKeeper{scores: newScores(options), workers: plan.Workers, spare: sync.Pool{New: func() any { return new([]run) }}}
}

func (k *edgeKeeper) blockSize(in *records.Reader, mapped bool) int {
	const least, most, each = 1 << 20, 4 << 20, 16
	if size, known := in.Size(); known && mapped {
		return int(min(max(size/int64(each*k.workers), least), most)) &^ (least - 1)
	}
	return least // a block that is copied must stay in the cache
}

func (k *edgeKeeper) add(_ int, block *records.Block, runs []run) error {
	held := k.spare.Get().(*[]run)
	*held = append((*held)[:0], runs...)
	return block.Later(func() {
		for i := range *held {
			r := &(*held)[i]
			for int(r.contract) >= len(k.contracts) {
				k.contracts = append(slab.Grow(k.contracts, 1), history{})
			}
			k.contracts[r.contract].add(r, k.scores)
		}
		k.spare.Put(held)
	})
}

func (k *edgeKeeper) finish(context.Context) (*scores, error) {
	for i := range k.contracts {
		k.contracts[i].finish(k.scores)
	}
	return k.scores, nil
}
