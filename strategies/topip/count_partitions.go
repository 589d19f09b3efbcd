// count=partitions: deal the addresses, as integers, into a thousand partitions,
// each small enough to count inside the processor's cache. Hot addresses are
// counted on the way and never dealt, and partitions go to disk only once memory
// is full. It costs a second look at every other line.

package topip

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/partition"
)

func countPartitions(ctx context.Context, j *job) error { return partitionAll(ctx, j, j.scan) }

// partitionAll ranks the addresses that scan finds.
func partitionAll(ctx context.Context, j *job, scan func(context.Context, sink) error) error {
	space, err := partition.NewSpace(j.dir, j.budget.counting, j.plan.Workers, j.text)
	if err != nil {
		return err
	}
	defer space.Close()
	v4, v6 := partition.NewCounter[uint32](space), partition.NewCounter[address.Addr](space)
	return countFamilies(ctx, j, scan, partitioned[uint32]{v4}, partitioned[address.Addr]{v6})
}

type partitioned[K address.Key] struct{ *partition.Counter[K] }

func (p partitioned[K]) Rank(ctx context.Context, j *job) error {
	parts, err := p.Seal()
	if err != nil {
		return err
	}
	return j.each(ctx, parts, func(worker, part int) error {
		return p.Count(ctx, worker, part, j.ranking.ranker())
	})
}
