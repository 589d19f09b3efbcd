package topip

import (
	"context"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/groups/counter"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A family counts the addresses of one size. Most values of the count axis are written once for both.
type family[K address.Key] interface {
	// Add counts keys, and may overwrite them. Calls overlap only if their workers differ.
	Add(worker int, keys []K) error
	// Report is a [report], to be called after the last Add.
	Report(ctx context.Context, j *job, to *ranking) error
}

// countFamilies hands each address that scan finds to its family.
func countFamilies(ctx context.Context, j *job, scan func(context.Context, sink) error, v4 family[uint32], v6 family[address.Addr]) (report, error) {
	err := scan(ctx, func(worker int, b *batch) (err error) {
		if len(b.v4) > 0 {
			err = v4.Add(worker, b.v4)
		}
		if len(b.v6) > 0 && err == nil {
			err = v6.Add(worker, b.v6)
		}
		return err
	})
	return func(ctx context.Context, to *ranking) error {
		if err := v4.Report(ctx, j, to); err != nil {
			return err
		}
		return v6.Report(ctx, j, to)
	}, err
}

// counts is the Go map that the in-memory strategies count in.
type counts[K address.Key] map[K]uint64

// cost is the most memory that so many of its entries take.
func (counts[K]) cost(entries int) int { return entries * entryCost(unsafe.Sizeof(counter.Tally[K]{})) }

func (c counts[K]) add(keys []K, m *meter) error {
	before := len(c)
	for _, key := range keys {
		c[key]++
	}
	return m.charge(c.cost(len(c) - before))
}

func (c counts[K]) report(to *ranking) error {
	return offerTo(to, func(r *ranker[K]) error {
		for key, count := range c {
			r.Offer(key, count)
		}
		return nil
	})
}
