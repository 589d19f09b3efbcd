package groups

import (
	"context"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// partitionGroups is how many groups get a partition, where their number is known.
	partitionGroups = 4096
	// splitParts is how many pieces a partition is split into if its groups do not fit in memory.
	splitParts = 32
)

// A Part is some finished groups, numbered from zero. It is only valid during the call that receives it.
type Part[S State] struct {
	Len   int
	Keys  Fields
	State S
}

// Each ends the adding, and hands do every group once, some at a time and in no set order.
// Calls of do overlap if their workers differ.
func (g *Grouper[S]) Each(ctx context.Context, do func(worker int, part Part[S]) error) error {
	return g.eachShard(ctx, func(worker int, s *Shard) error {
		return do(worker, Part[S]{s.len(), s.numbering.Keys().Fields(), s.state.(S)})
	})
}

func (g *Grouper[S]) eachShard(ctx context.Context, do func(worker int, s *Shard) error) error {
	if err := g.flushAll(ctx); err != nil || g.out.set == nil {
		return err
	}
	mergers := make([]*merger, len(g.workers))
	return g.inParallel(ctx, g.out.set.Parts(), func(worker, part int) error {
		if mergers[worker] == nil {
			shard := g.newShard(NewIndex(), g.memory/12/int64(len(g.workers)))
			mergers[worker] = &merger{worker: worker, store: g.out.store, shard: shard, do: do}
		}
		return mergers[worker].merge(ctx, g.out.set, part)
	})
}

// flushAll moves every group to the partitions, and lets go of the shards. A second call does nothing.
func (g *Grouper[S]) flushAll(ctx context.Context) error {
	groups, size := 0, int64(0)
	for _, s := range g.shards {
		groups, size = groups+s.len(), size+int64(max(s.peak, s.size()))
	}
	g.out.parts = min(groups/partitionGroups+1, partition.MaxParts)
	err := g.inParallel(ctx, len(g.shards), func(worker, i int) error { return g.shards[i].flush(worker) })
	for _, w := range g.out.writers {
		if w != nil && err == nil {
			err = w.close()
		}
	}
	if g.table, g.shards = nil, nil; size > g.memory/24 {
		debug.FreeOSMemory()
	}
	return err
}

// inParallel runs do for the items 0 to n-1, on no more workers than there are items.
func (g *Grouper[S]) inParallel(ctx context.Context, n int, do func(worker, item int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for worker := range min(len(g.workers), n) {
		group.Go(func() error {
			for item := int(taken.Add(1)) - 1; item < n && ctx.Err() == nil; item = int(taken.Add(1)) - 1 {
				if err := do(worker, item); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// A merger is one worker's table, in which it merges the groups of one partition after another.
type merger struct {
	worker  int
	store   *partition.Store
	shard   *Shard
	decoder decoder
	do      func(worker int, s *Shard) error
}

// merge hands on the groups of a partition. If they outgrow the table, it splits them by another hash and merges the pieces.
func (m *merger) merge(ctx context.Context, set *partition.Set, part int) error {
	s, pieces := m.shard, set.Subset(splitParts)
	defer pieces.Close()
	var split *writer
	err := set.Read(ctx, m.worker, part, func(data []byte) error {
		return m.decoder.decode(data, func(keys, states Fields, n int) error {
			s.ids = s.numbering.Append(s.ids[:0], &keys, n)
			s.state.Grow(s.len())
			if s.state.Merge(s.ids, states); s.size() <= s.limit || s.len() == 1 {
				return nil
			}
			if split == nil {
				split = newWriter(m.store, pieces, vector.NewSeed(), m.worker)
			}
			return s.flushTo(split)
		})
	})
	set.Drop(part)
	switch {
	case err != nil || split == nil && s.len() == 0:
		return err
	case split == nil:
		defer s.reset()
		return m.do(m.worker, s)
	}
	if err = s.flushTo(split); err == nil {
		err = split.close()
	}
	for piece := 0; piece < splitParts && err == nil; piece++ {
		err = m.merge(ctx, pieces, piece)
	}
	return err
}
