package groups

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
)

// sortBuffer is the most that the sorter holds in one buffer. A worker with more memory gets several.
const sortBuffer = 1 << 30

// Rank ends the adding, and sorts the groups. For each group, do gives the ranker an entry: a sort key and any value.
// Rank returns the entries in the order of their keys' bytes, or the first top of them if that is not zero.
func (g *Grouper[S]) Rank(ctx context.Context, top int, do func(r *Ranker, part Part[S]) error) (*Entries, error) {
	if err := g.flushAll(ctx); err != nil {
		return nil, err
	}
	memory := g.memory/6 + g.out.spare()
	buffers := int(memory/int64(len(g.workers))/sortBuffer) + 1
	g.sorter = extsort.New(g.out.dir, memory, buffers*len(g.workers))
	rankers := make([]Ranker, len(g.workers))
	for worker := range rankers {
		rankers[worker] = Ranker{sorter: g.sorter, firstBuffer: worker * buffers, buffers: buffers, room: int(g.memory/24) / len(rankers)}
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
	return &Entries{rows: ranges[0], top: top, closed: &g.closed}, nil
}

// A Ranker takes one worker's entries for [Grouper.Rank].
type Ranker struct {
	sorter *extsort.Sorter
	// The worker's buffers in the sorter take turns, by the bytes sorted so far.
	firstBuffer, buffers, sorted int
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
		return r.sort(key, value)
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

func (r *Ranker) sort(key, value []byte) error {
	const turn = 16 << 20
	r.sorted += len(key) + len(value)
	return r.sorter.Add(r.firstBuffer+r.sorted/turn%r.buffers, key, value)
}

func (r *Ranker) drain() error {
	if r.best == nil {
		return nil
	}
	for _, e := range r.best.items {
		if err := r.sort(e.key, e.value); err != nil {
			return err
		}
	}
	r.best = nil
	return nil
}

// Entries reads the result of [Grouper.Rank], in the manner of a [bufio.Scanner], until the grouper is closed.
type Entries struct {
	rows      *extsort.Rows
	top, read int
	closed    *bool
}

// Next moves to the next entry. It returns false at the end, and on an error or cancellation.
func (e *Entries) Next() bool {
	e.read++
	return !*e.closed && (e.top == 0 || e.read <= e.top) && e.rows.Next()
}

// Key returns the entry's sort key, which is valid until the next call of Next.
func (e *Entries) Key() []byte { return e.rows.Key() }

// Value returns the entry's value, which is valid until the next call of Next.
func (e *Entries) Value() []byte { return e.rows.Value() }

// Err returns what stopped Next, if it was not the end.
func (e *Entries) Err() error { return e.rows.Err() }
