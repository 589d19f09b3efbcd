// count=sharded: the hash of an address picks one of many maps, each with its own
// lock. Workers seldom wait and nothing is held twice, but every line takes a
// lock, and a hot address makes its shard everyone's.

package topip

import (
	"context"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/bulkbench/bulkbench/strategies/groups/counter"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const shardBits = 8

func countSharded(ctx context.Context, j *job) (report, error) {
	m := &meter{limit: j.budget.counting}
	return countFamilies(ctx, j, j.scan, newShardedMap[uint32](m), newShardedMap[address.Addr](m))
}

type shardedMap[K address.Key] struct {
	meter  *meter
	seed   counter.Seed
	shards [1 << shardBits]struct {
		_      cpu.CacheLinePad
		mu     sync.Mutex
		counts counts[K]
	}
}

func newShardedMap[K address.Key](m *meter) *shardedMap[K] {
	s := &shardedMap[K]{meter: m, seed: counter.NewSeed()}
	for i := range s.shards {
		s.shards[i].counts = counts[K]{}
	}
	return s
}

func (s *shardedMap[K]) Add(_ int, keys []K) error {
	grown := 0
	for _, key := range keys {
		shard := &s.shards[counter.Hash(key, s.seed)>>(64-shardBits)]
		shard.mu.Lock()
		before := len(shard.counts)
		shard.counts[key]++
		grown += len(shard.counts) - before
		shard.mu.Unlock()
	}
	return s.meter.charge(counts[K].cost(nil, grown))
}

func (s *shardedMap[K]) Report(ctx context.Context, j *job, to *ranking) error {
	return j.each(ctx, len(s.shards), func(_, shard int) error {
		return s.shards[shard].counts.report(to)
	})
}
