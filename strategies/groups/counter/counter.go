package counter

import (
	"context"
	"errors"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// A Ranker takes the counts.
type Ranker[K Key] interface {
	// Offer is given each key at most once, with its whole count.
	Offer(key K, count uint64)
	// Bar returns a count below which no key need be offered.
	Bar() uint64
}

// A Counter counts keys of one size. Call Add, then Seal, then Count for every
// partition. Calls of Add, or of Count, may overlap if their workers differ.
type Counter[K Key] struct {
	set     hashedSet
	workers []worker[K]
	// hot holds, by partition, what the hot tables counted.
	hot [][]Tally[K]
}

type worker[K Key] struct {
	table     []byte
	hot       *hotTable[K]
	scatterer *scatterer[K]
	sketch    *sketch[K]
	added     int
	// distinct is the number of keys in the last partition counted. Partitions are much alike.
	distinct int
}

// New returns an empty counter.
func New[K Key](space *Space) *Counter[K] {
	c := &Counter[K]{set: hashedSet{space.store.NewSet(space.parts), space.store, NewSeed()}}
	for _, table := range space.tables {
		c.workers = append(c.workers, worker[K]{table: table})
	}
	return c
}

// Add counts keys, and overwrites them.
func (c *Counter[K]) Add(worker int, keys []K) error {
	w := &c.workers[worker]
	if w.scatterer == nil {
		w.scatterer = &scatterer[K]{set: c.set, worker: worker}
	}
	if w.added += len(keys); w.hot == nil && w.added > hotAfter {
		w.hot = &hotTable[K]{seed: NewSeed()}
	}
	if w.hot != nil {
		keys = w.hot.filter(keys)
	}
	return w.scatterer.add(keys)
}

// Seal ends the adding, and returns the number of partitions.
func (c *Counter[K]) Seal() (parts int, err error) {
	for i, w := range c.workers {
		if w.scatterer == nil {
			continue
		}
		if err := w.scatterer.finish(); err != nil {
			return 0, err
		}
		var tallies []Tally[K]
		if w.hot != nil {
			tallies = w.hot.slots[:]
		}
		c.hot = scatterTallies(c.set, c.hot, tallies)
		c.workers[i].hot = nil
	}
	return len(c.hot), nil
}

// Count offers r the keys of one partition.
func (c *Counter[K]) Count(ctx context.Context, worker, part int, r Ranker[K]) error {
	w := &c.workers[worker]
	s := source[K]{set: c.set, part: part, hot: c.hot[part], worker: worker}
	if size, worthwhile := sketchBits(s.length(), r.Bar()); worthwhile {
		if w.sketch == nil {
			w.sketch = new(sketch[K])
		}
		w.sketch.reset(size, r.Bar())
		if err := s.addTo(ctx, w.sketch.add); err != nil || !w.sketch.passesAny() {
			s.set.Drop(part)
			return err
		}
		// Every count of a key passes, or none does, so those that are left stay whole.
		s.hot = slices.DeleteFunc(s.hot, func(t Tally[K]) bool { return len(w.sketch.filter([]K{t.Key})) == 0 })
		s.sketch = w.sketch
	}
	return w.count(ctx, s, r)
}

// A source is all that is known of a partition's keys, and the worker that counts them.
type source[K Key] struct {
	set    hashedSet
	part   int
	hot    []Tally[K]
	worker int
	// sketch, if set, leaves keys out of what is read.
	sketch *sketch[K]
}

// length returns the number of keys, with repeats.
func (s source[K]) length() int {
	return int(s.set.Size(s.part))/sizeOf[K]() + len(s.hot)
}

func (s source[K]) read(ctx context.Context, do func(keys []K) error) error {
	return s.set.Read(ctx, s.worker, s.part, func(data []byte) error {
		if s.sketch != nil {
			return do(s.sketch.filter(slab.As[K](data)))
		}
		return do(slab.As[K](data))
	})
}

// addTo hands add all the keys, with how many times each counts.
func (s source[K]) addTo(ctx context.Context, add func(keys []K, times uint64) error) error {
	var one [1]K
	for _, hot := range s.hot {
		one[0] = hot.Key
		if err := add(one[:], hot.Count); err != nil {
			return err
		}
	}
	return s.read(ctx, func(keys []K) error { return add(keys, 1) })
}

// count tries a table that would have suited the last partition, then one that
// is sure to do or is the largest, and then splits.
func (w *worker[K]) count(ctx context.Context, s source[K], r Ranker[K]) error {
	if s.length() == 0 {
		return nil
	}
	// A table is quickest when under a third full.
	sizeFor := func(keys int) int { return min(floorPower(max(6*keys, 16)), mostSlots[K](w.table)) }
	guess, sure := sizeFor(min(w.distinct, s.length())), sizeFor(s.length())
	err := w.countIn(ctx, s, guess, r)
	if errors.Is(err, errFull) && sure > guess {
		err = w.countIn(ctx, s, sure, r)
	}
	if errors.Is(err, errFull) {
		return w.split(ctx, s, min(max(4*s.length()/sure, 2), partition.MaxParts), r)
	}
	s.set.Drop(s.part)
	return err
}

func (w *worker[K]) countIn(ctx context.Context, s source[K], slots int, r Ranker[K]) error {
	t := newTable[K](w.table, slots)
	defer t.clear()
	if err := s.addTo(ctx, t.add); err != nil {
		return err
	}
	w.distinct = len(t.used)
	t.offerTo(r)
	return nil
}

// split scatters a partition over smaller ones, by another hash function, and counts those.
func (w *worker[K]) split(ctx context.Context, s source[K], parts int, r Ranker[K]) error {
	smaller := hashedSet{s.set.Subset(parts), s.set.store, NewSeed()}
	defer smaller.Close()
	out := scatterer[K]{set: smaller, worker: s.worker}
	if err := s.read(ctx, out.add); err != nil {
		return err
	}
	s.set.Drop(s.part)
	if err := out.finish(); err != nil {
		return err
	}
	for part, hot := range scatterTallies(smaller, nil, s.hot) {
		if err := w.count(ctx, source[K]{set: smaller, part: part, hot: hot, worker: s.worker}, r); err != nil {
			return err
		}
	}
	return nil
}
