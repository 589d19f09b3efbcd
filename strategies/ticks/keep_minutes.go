// keep=minutes: the common recipe. Each core takes an equal slice of the mapped
// file and keeps every contract-minute in a map; then the maps are merged, and a
// pool sorts each contract's minutes and takes their differences. Workers never
// wait for each other, but memory grows with the file.

package ticks

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type minuteKeeper struct {
	plan      records.Plan
	options   Options
	perWorker []map[name][]run
}

func newMinuteKeeper(plan records.Plan, options Options) keeper {
	k := &minuteKeeper{plan: plan, options: options}
	for range plan.Workers {
		k.perWorker = append(k.perWorker, map[name][]run{})
	}
	return k
}

func (k *minuteKeeper) blockSize(in *records.Reader, mapped bool) int {
	if size, known := in.Size(); known && mapped {
		return int(min(size/int64(k.plan.Workers)+blocks.DefaultBlockSize, blocks.MaxBlockSize))
	}
	return 8 << 20 // a slice that is copied must fit in memory
}

func (k *minuteKeeper) add(worker int, _ *records.Block, runs []run) error {
	minutes := k.perWorker[worker]
	for _, r := range runs {
		minutes[r.contract] = append(minutes[r.contract], r)
	}
	return nil
}

func (k *minuteKeeper) finish(ctx context.Context) (*scores, error) {
	merged := map[name][]run{}
	var partial []*scores
	for _, minutes := range k.perWorker {
		for contract, runs := range minutes {
			merged[contract] = append(merged[contract], runs...)
		}
		partial = append(partial, newScores(k.options))
	}
	groups := slices.Collect(maps.Values(merged))
	err := k.plan.FanOut.Each(ctx, k.plan.Workers, len(groups), func(worker, group int) error {
		runs := groups[group]
		slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.position, b.position) })
		var h history
		for i := range runs {
			h.add(&runs[i], partial[worker])
		}
		h.finish(partial[worker])
		return nil
	})
	for _, other := range partial[1:] {
		partial[0].merge(other)
	}
	return partial[0], err
}
