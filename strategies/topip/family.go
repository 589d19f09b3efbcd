package topip

import (
	"context"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A family counts the addresses of one size. Most values of the count axis are written once for both.
type family[K address.Key] interface {
	// Add counts keys, and may overwrite them. Calls overlap only if their workers differ.
	Add(worker int, keys []K) error
	// Rank offers every address to the job's ranking, after the last Add.
	Rank(ctx context.Context, j *job) error
}

// countFamilies deals what scan finds to its family, and then ranks both.
func countFamilies(ctx context.Context, j *job, scan func(context.Context, sink) error, v4 family[uint32], v6 family[address.Addr]) error {
	err := scan(ctx, func(worker int, b *batch) (err error) {
		if len(b.v4) > 0 {
			err = v4.Add(worker, b.v4)
		}
		if len(b.v6) > 0 && err == nil {
			err = v6.Add(worker, b.v6)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := v4.Rank(ctx, j); err != nil {
		return err
	}
	return v6.Rank(ctx, j)
}

// counts is the Go map that the in-memory strategies count in.
type counts[K address.Key] map[K]uint64

// cost is the most memory that so many of its entries take.
func (counts[K]) cost(entries int) int { return entries * entryCost(unsafe.Sizeof(address.Tally[K]{})) }

func (c counts[K]) add(keys []K, m *meter) error {
	before := len(c)
	for _, key := range keys {
		c[key]++
	}
	return m.charge(c.cost(len(c) - before))
}

func (c counts[K]) offerTo(r *ranking) {
	ranker := r.ranker()
	for key, count := range c {
		ranker.Offer(address.Of(key), count)
	}
}
