// keep=minutes: the common recipe. Each core takes an equal slice of the mapped
// file and keeps every contract-minute in a map; then the maps are merged, and a
// pool sorts each contract's minutes and takes their differences. Workers never
// wait for each other, but memory grows with the file.

package ticks

import (
	"cmp"
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type minuteKeeper struct {
	plan      records.Plan
	options   *Options
	perWorker []map[name][]bar
}

func newMinuteKeeper(plan records.Plan, options *Options) keeper {
	k := &minuteKeeper{plan: plan, options: options}
	for range plan.Workers {
		k.perWorker = append(k.perWorker, map[name][]bar{})
	}
	return k
}

func (k *minuteKeeper) blockSize(fileSize int64, mapped bool) int {
	if mapped {
		return int(min(fileSize/int64(k.plan.Workers)+blocks.DefaultBlockSize, blocks.MaxBlockSize))
	}
	return 8 << 20 // a slice that is copied must fit in memory
}

func (k *minuteKeeper) add(worker int, _ *records.Block, bars []bar) error {
	minutes := k.perWorker[worker]
	for _, b := range bars {
		minutes[b.At.Contract] = append(minutes[b.At.Contract], b)
	}
	return nil
}

func (k *minuteKeeper) finish(ctx context.Context) ([]history, *scores, error) {
	merged := map[name][]bar{}
	var histories []history
	var partial []*scores
	for _, minutes := range k.perWorker {
		for contract, bars := range minutes {
			merged[contract] = append(merged[contract], bars...)
			historyOf(&histories, contract)
		}
		partial = append(partial, newScores(k.options))
	}
	err := k.plan.FanOut.Each(ctx, k.plan.Workers, len(histories), func(worker, contract int) error {
		bars := merged[name(contract)]
		slices.SortFunc(bars, func(a, b bar) int { return cmp.Compare(a.At.Position, b.At.Position) })
		for i := range bars {
			histories[contract].add(&bars[i], partial[worker])
		}
		return nil
	})
	for _, other := range partial[1:] {
		partial[0].merge(other.best.Sorted(), other.otherwise, other.trends)
	}
	return histories, partial[0], err
}
