// keep=edges: blocks hand in their runs in file order, and each is scored as
// soon as the contract's next one begins. All that outlives a block is the minute
// that each contract has open at its edge. The hand-in is serial, so blocks must
// be large enough to hold many ticks for each run.

package ticks

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/records"
)

type edgeKeeper struct {
	contracts []history
	scores    *scores
}

func newEdgeKeeper(_ records.Plan, options Options) keeper {
	return &edgeKeeper{scores: newScores(options)}
}

func (k *edgeKeeper) blockSize(*records.Reader, bool) int { return 1 << 20 }

func (k *edgeKeeper) add(_ int, block *records.Block, runs []run) error {
	return block.InOrder(func() error {
		for i := range runs {
			r := &runs[i]
			for int(r.contract) >= len(k.contracts) {
				k.contracts = append(k.contracts, history{})
			}
			k.contracts[r.contract].add(r, k.scores)
		}
		return nil
	})
}

func (k *edgeKeeper) finish(context.Context) (*scores, error) {
	for i := range k.contracts {
		k.contracts[i].finish(k.scores)
	}
	return k.scores, nil
}
