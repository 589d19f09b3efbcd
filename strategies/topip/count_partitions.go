// count=partitions: scatter the addresses, as integers, over a thousand partitions,
// each small enough to count inside the processor's cache. Hot addresses are
// counted on the way and never stored, and partitions go to disk only once memory
// is full. It costs a second look at every other line.

package topip

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/groups/counter"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func countPartitions(ctx context.Context, j *job) (report, error) {
	return partitionAll(ctx, j, j.scan)
}

// partitionAll counts the addresses that scan finds.
func partitionAll(ctx context.Context, j *job, scan func(context.Context, sink) error) (report, error) {
	const shortLine = int64(len("192.168.100.100\n"))
	space, err := counter.NewSpace(counter.Options{Workers: j.plan.Workers, Memory: j.budget.counting, TempDir: j.TempDir, Rows: j.textSize / shortLine})
	if err != nil {
		return nil, err
	}
	j.onRelease(func() {
		j.tempBytes = max(j.tempBytes, space.TempBytes())
		space.Close()
	})
	v4, v6 := counter.New[uint32](space), counter.New[address.Addr](space)
	return countFamilies(ctx, j, scan, partitioned[uint32]{v4}, partitioned[address.Addr]{v6})
}

type partitioned[K address.Key] struct{ *counter.Counter[K] }

func (p partitioned[K]) Report(ctx context.Context, j *job, to *ranking) error {
	parts, err := p.Seal()
	if err != nil {
		return err
	}
	return j.each(ctx, parts, func(worker, part int) error {
		return offerTo(to, func(r *ranker[K]) error { return p.Count(ctx, worker, part, r) })
	})
}
