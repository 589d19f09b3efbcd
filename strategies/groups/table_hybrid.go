// table=hybrid: table=open while keys repeat. Once they prove to be mostly new, looking
// them up only misses the cache, so rows go straight to the partitions. Each of those is
// later grouped in a table that fits the cache. It costs a copy of those rows.

package groups

import (
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// trialGroups is how many groups a worker gathers before it asks whether the table pays.
	trialGroups = 1 << 18
	// One key in sampleRate, picked by its hash, is remembered to tell how many are distinct.
	sampleRate = 256
)

type hybridTable struct {
	workers  []*hybridWorker
	newShard func() *Shard
}

type hybridWorker struct {
	table     *Shard
	bypassing bool
	// tried says that the table has had its trial, and capacity is how many groups fit its memory.
	tried    bool
	capacity int

	seed     *vector.Seed
	hashes   []uint32
	sample   map[uint32]struct{}
	bypassed int
}

func newHybridTable(workers int, newShard func(Numbering, int) *Shard) Table {
	return &hybridTable{make([]*hybridWorker, workers), func() *Shard { return newShard(NewIndex(), workers) }}
}

func (t *hybridTable) Add(worker int, rows Rows) error {
	w := t.workers[worker]
	if w == nil {
		w = &hybridWorker{table: t.newShard(), seed: vector.NewSeed()}
		t.workers[worker] = w
	}
	if w.bypassing {
		w.bypassing = !w.keysRepeat(rows)
		return w.table.pass(worker, rows)
	}
	w.table.enter(rows)
	groups, size := w.table.len(), w.table.size()
	switch {
	case size > w.table.limit:
		w.bypassing = w.table.rows < 2*groups
	case !w.tried && groups > trialGroups:
		// Even a few repeats this early show that the keys number no more than a few million.
		if w.tried, w.bypassing = true, w.table.rows < groups+groups/16; !w.bypassing {
			return nil
		}
	default:
		return nil
	}
	w.capacity, w.sample, w.bypassed = w.table.limit/(size/groups+1), map[uint32]struct{}{}, 0
	return w.table.flush(worker)
}

// keysRepeat reports whether the rows that bypassed the table have had so few keys that it would hold them, and pay.
func (w *hybridWorker) keysRepeat(rows Rows) bool {
	if len(w.sample)*sampleRate > w.capacity {
		return false
	}
	w.hashes = resized(w.hashes, len(rows.Numbers))
	kernels.Hash(rows.Keys, w.seed, w.hashes)
	for _, hash := range w.hashes {
		if hash%sampleRate == 0 {
			w.sample[hash] = struct{}{}
		}
	}
	w.bypassed += len(w.hashes)
	const enough = 16 // sampled keys, to go by
	return w.bypassed > 2*sampleRate*max(len(w.sample), enough)
}
