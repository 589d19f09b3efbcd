// table=sharded: a key's hash picks one of many maps, each with its own mutex.
// Workers seldom wait, but every row pays for a second hash and a lock whose
// cache line another core may have taken.

package groupmax

import (
	"hash/maphash"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/records"
)

type shardedTable struct {
	seed   maphash.Seed
	shards [256]shard
}

type shard struct {
	mu     sync.Mutex
	groups mapped
}

func newShardedTable(int) table { return &shardedTable{seed: maphash.MakeSeed()} }

func (t *shardedTable) add(_ int, r *rows) {
	for row := range r.Len {
		t.shards[maphash.Bytes(t.seed, r.key(row))%uint64(len(t.shards))].add(r, row)
	}
}

func (s *shard) add(r *rows, row int) {
	s.mu.Lock()
	defer s.mu.Unlock() // reading a mapped file that has shrunk panics
	s.groups.add(r, row)
}

func (t *shardedTable) merge(records.Notation) []*winners {
	sets := make([]*winners, len(t.shards))
	for i := range t.shards {
		sets[i] = &t.shards[i].groups.winners
	}
	return sets
}
