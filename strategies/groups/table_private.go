// table=private: each worker has a map of its own, and they are merged at the
// end. Nothing is locked, but every worker may hold every key.

package groups

type privateTable struct {
	shards   []*Shard
	newShard func() *Shard
}

func newPrivateTable(workers int, newShard func(Numbering, int) *Shard) Table {
	return &privateTable{make([]*Shard, workers), func() *Shard { return newShard(newMapIndex(), workers) }}
}

func (t *privateTable) Add(worker int, rows Rows) error {
	if t.shards[worker] == nil {
		t.shards[worker] = t.newShard()
	}
	return t.shards[worker].Add(worker, rows)
}
