// count=private: each worker counts in a map of its own, and the maps are added
// up at the end. Counting takes no lock, but an address may be held once for
// every worker, and with many distinct ones the merge is a second job.

package topip

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func countPrivate(ctx context.Context, j *job) (report, error) {
	m := &meter{limit: j.budget.counting}
	return countFamilies(ctx, j, j.scan, newPrivateMaps[uint32](j, m), newPrivateMaps[address.Addr](j, m))
}

type privateMaps[K address.Key] struct {
	meter    *meter
	byWorker []counts[K]
}

func newPrivateMaps[K address.Key](j *job, m *meter) *privateMaps[K] {
	p := &privateMaps[K]{meter: m}
	for range j.plan.Workers {
		p.byWorker = append(p.byWorker, counts[K]{})
	}
	return p
}

func (p *privateMaps[K]) Add(worker int, keys []K) error {
	return p.byWorker[worker].add(keys, p.meter)
}

// Report merges the maps in pairs, halving their number each round.
func (p *privateMaps[K]) Report(ctx context.Context, j *job, to *ranking) error {
	maps := p.byWorker
	for len(maps) > 1 {
		kept := (len(maps) + 1) / 2
		err := j.each(ctx, len(maps)-kept, func(_, i int) error { return p.merge(maps[i], maps[kept+i]) })
		if err != nil {
			return err
		}
		for _, merged := range maps[kept:] {
			p.meter.used.Add(-int64(merged.cost(len(merged))))
		}
		clear(maps[kept:])
		maps = maps[:kept]
	}
	return maps[0].report(to)
}

func (p *privateMaps[K]) merge(into, from counts[K]) error {
	const step = 1024
	charged := len(into)
	for key, count := range from {
		if into[key] += count; len(into) == charged+step {
			if err := p.meter.charge(into.cost(step)); err != nil {
				return err
			}
			charged += step
		}
	}
	return p.meter.charge(into.cost(len(into) - charged))
}
