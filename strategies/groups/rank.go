package groups

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
)

// Rank ends the adding, and sorts the groups. For each group, do gives the ranker an entry: a sort key and any value.
// Rank returns the entries in the order of their keys' bytes, or the first top of them if that is not zero.
func (g *Grouper[S]) Rank(ctx context.Context, top int, do func(r *Ranker, part Part[S]) error) (*Entries, error) {
	if err := g.flushAll(ctx); err != nil {
		return nil, err
	}
	g.sorter = extsort.New(g.out.dir, g.memory/6+g.out.spare(), len(g.workers))
	rankers := make([]Ranker, len(g.workers))
	for worker := range rankers {
		rankers[worker] = Ranker{sorter: g.sorter, worker: worker, room: int(g.memory/24) / len(rankers)}
		if top > 0 {
			rankers[worker].best = NewTop(top, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
		}
	}
	err := g.Each(ctx, func(worker int, part Part[S]) error { return do(&rankers[worker], part) })
	for i := 0; i < len(rankers) && err == nil; i++ {
		err = rankers[i].drain()
	}
	if err != nil {
		return nil, err
	}
	g.out.close()
	ranges, err := g.sorter.Sort(ctx, 1)
	if err != nil {
		return nil, err
	}
	g.entries = newEntries(ctx, ranges[0], top)
	return g.entries, nil
}

// A Ranker takes one worker's entries for [Grouper.Rank].
type Ranker struct {
	sorter *extsort.Sorter
	worker int
	// best holds the first entries for as long as they are sure to fit in room. After that, all go to the sorter.
	best                *Top[entry]
	room, held, longest int
	bar                 []byte
	_                   cpu.CacheLinePad
}

type entry struct{ key, value []byte }

// Bar returns a sort key that an entry must come before to be among the top, or nil.
// A job can spare itself the making of entries that will not.
func (r *Ranker) Bar() []byte { return r.bar }

// Passes reports whether an entry with a sort key may yet be among the top.
func (r *Ranker) Passes(key []byte) bool { return r.bar == nil || bytes.Compare(key, r.bar) < 0 }

// Add copies an entry. Those with equal keys come in no set order.
func (r *Ranker) Add(key, value []byte) error {
	if !r.Passes(key) {
		return nil
	}
	if r.best == nil {
		return r.sorter.Add(r.worker, key, value)
	}
	both := slices.Concat(key, value)
	r.best.Offer(entry{both[:len(key)], both[len(key):]})
	const overhead = 96
	r.held, r.longest = min(r.held+1, r.best.limit), max(r.longest, len(both)+overhead)
	if bar, full := r.best.Bar(); full {
		r.bar = bar.key
	}
	if r.held*r.longest > r.room {
		return r.drain()
	}
	return nil
}

func (r *Ranker) drain() error {
	if r.best == nil {
		return nil
	}
	for _, e := range r.best.items {
		if err := r.sorter.Add(r.worker, e.key, e.value); err != nil {
			return err
		}
	}
	r.best = nil
	return nil
}
