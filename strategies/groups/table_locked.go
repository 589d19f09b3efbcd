// table=locked: all workers share one map behind one mutex, which a worker takes
// once for a batch. Each key is held once, but only one worker at a time can look any up.

package groups

import "sync"

type lockedTable struct {
	mu    sync.Mutex
	shard *Shard
}

func newLockedTable(_ int, newShard func(Numbering, int) *Shard) Table {
	return &lockedTable{shard: newShard(newMapIndex(), 1)}
}

func (t *lockedTable) Add(worker int, rows Rows) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.shard.Add(worker, rows)
}
