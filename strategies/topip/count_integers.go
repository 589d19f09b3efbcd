// count=integers: one map from an address's number to its count. Nothing is
// allocated for a key, and the collector has no pointers to follow. Workers take
// turns at the map, and every distinct address must still fit in memory.

package topip

import (
	"context"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func countIntegers(ctx context.Context, j *job) (report, error) {
	m := &meter{limit: j.budget.counting}
	return countFamilies(ctx, j, j.scan, newLockedMap[uint32](m), newLockedMap[address.Addr](m))
}

type lockedMap[K address.Key] struct {
	meter  *meter
	mu     sync.Mutex
	counts counts[K]
}

func newLockedMap[K address.Key](m *meter) *lockedMap[K] {
	return &lockedMap[K]{meter: m, counts: counts[K]{}}
}

func (l *lockedMap[K]) Add(_ int, keys []K) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.counts.add(keys, l.meter)
}

func (l *lockedMap[K]) Report(_ context.Context, _ *job, to *ranking) error {
	return l.counts.report(to)
}
