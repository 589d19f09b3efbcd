// keep=edges: blocks deliver their bars in file order, and each is scored as
// soon as the contract's next one begins. All that outlives a block is the minute
// that each contract has open at its edge. Delivery is serial, so blocks must
// be large enough to hold many ticks for each bar.

package ticks

import (
	"context"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/records"
)

type edgeKeeper struct {
	contracts []history
	scores    *scores
	workers   int
	spare     sync.Pool // of *[]bar
}

func newEdgeKeeper(plan records.Plan, options *Options) keeper {
	return &edgeKeeper{scores: newScores(options), workers: plan.Workers, spare: sync.Pool{New: func() any { return new([]bar) }}}
}

func (k *edgeKeeper) blockSize(fileSize int64, mapped bool) int {
	const least, most, each = 1 << 20, 4 << 20, 16
	if mapped {
		return int(min(max(fileSize/int64(each*k.workers), least), most)) &^ (least - 1)
	}
	return least // a block that is copied must stay in the cache
}

func (k *edgeKeeper) add(_ int, block *records.Block, bars []bar) error {
	copied := k.spare.Get().(*[]bar)
	*copied = append((*copied)[:0], bars...)
	return block.Later(func() {
		for i := range *copied {
			b := &(*copied)[i]
			historyOf(&k.contracts, b.At.Contract).add(b, k.scores)
		}
		k.spare.Put(copied)
	})
}

func (k *edgeKeeper) finish(context.Context) ([]history, *scores, error) {
	return k.contracts, k.scores, nil
}
