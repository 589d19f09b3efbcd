package partition

import (
	"context"
	"errors"
	"slices"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A Ranker takes the counts.
type Ranker interface {
	// Offer is given each address at most once, with its whole count.
	Offer(addr address.Addr, count uint64)
	// Bar returns a count below which no address need be offered.
	Bar() uint64
}

// A Counter counts keys of one size. Call Add, then Seal, then Count for every
// partition. Calls of Add, or of Count, may overlap if their workers differ.
type Counter[K address.Key] struct {
	set     *set
	workers []worker[K]
	// hot holds, by partition, what the hot tables counted.
	hot [][]address.Tally[K]

	leastSifted int
}

type worker[K address.Key] struct {
	hot    *hotTable[K]
	dealer *dealer[K]
	sieve  *sieve[K]
	added  int
	// distinct is the number of keys in the last partition counted. Partitions are much alike.
	distinct int
}

// NewCounter returns an empty counter.
func NewCounter[K address.Key](space *Space) *Counter[K] {
	c := &Counter[K]{set: space.newSet(space.parts), workers: make([]worker[K], len(space.desks)), leastSifted: leastSifted}
	space.sets = append(space.sets, c.set)
	return c
}

// Add counts keys, and overwrites them.
func (c *Counter[K]) Add(worker int, keys []K) error {
	w := &c.workers[worker]
	if w.dealer == nil {
		w.dealer = &dealer[K]{set: c.set, desk: &c.set.space.desks[worker]}
	}
	if w.added += len(keys); w.hot == nil && w.added > hotAfter {
		w.hot = &hotTable[K]{seed: address.NewSeed()}
	}
	if w.hot != nil {
		keys = w.hot.filter(keys)
	}
	return w.dealer.deal(keys)
}

// Seal ends the adding, and returns the number of partitions.
func (c *Counter[K]) Seal() (parts int, err error) {
	for i, w := range c.workers {
		if w.dealer == nil {
			continue
		}
		if err := w.dealer.finish(); err != nil {
			return 0, err
		}
		var tallies []address.Tally[K]
		if w.hot != nil {
			tallies = w.hot.slots[:]
		}
		c.hot = dealTallies(c.set, c.hot, tallies)
		c.workers[i].hot = nil
	}
	return len(c.hot), nil
}

// dealTallies adds counts that were made elsewhere to those of the partitions where their keys belong.
func dealTallies[K address.Key](s *set, byPart [][]address.Tally[K], tallies []address.Tally[K]) [][]address.Tally[K] {
	if byPart == nil {
		byPart = make([][]address.Tally[K], len(s.parts))
	}
	for _, t := range tallies {
		if t.Count > 0 {
			part := pick(address.Hash(t.Key, s.seed), len(s.parts))
			byPart[part] = append(byPart[part], t)
		}
	}
	return byPart
}

// Count offers r the addresses of one partition.
func (c *Counter[K]) Count(ctx context.Context, worker, part int, r Ranker) error {
	w := &c.workers[worker]
	s := source[K]{set: c.set, part: part, hot: c.hot[part], desk: &c.set.space.desks[worker]}
	if s.length() >= c.leastSifted && worthSifting(s.length(), r.Bar()) {
		if w.sieve == nil {
			w.sieve = new(sieve[K])
		}
		w.sieve.reset(r.Bar())
		if err := s.addTo(ctx, w.sieve.add); err != nil || !w.sieve.passesAny() {
			s.set.drop(part)
			return err
		}
		// Every count of a key passes, or none does, so those that are left stay whole.
		s.hot = slices.DeleteFunc(s.hot, func(t address.Tally[K]) bool { return len(w.sieve.sift([]K{t.Key})) == 0 })
		s.sieve = w.sieve
	}
	return w.count(ctx, s, r)
}

// A source is all that is known of a partition's keys, and the desk at which it is counted.
type source[K address.Key] struct {
	set  *set
	part int
	hot  []address.Tally[K]
	desk *desk
	// sieve, if set, leaves keys out of what is read.
	sieve *sieve[K]
}

// length returns the number of keys, with repeats.
func (s source[K]) length() int {
	return int(s.set.parts[s.part].bytes)/int(unsafe.Sizeof(*new(K))) + len(s.hot)
}

func (s source[K]) read(ctx context.Context, do func(keys []K) error) error {
	return s.set.read(ctx, s.desk, s.part, func(data []byte) error {
		if s.sieve != nil {
			return do(s.sieve.sift(slab.As[K](data)))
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
func (w *worker[K]) count(ctx context.Context, s source[K], r Ranker) error {
	if s.length() == 0 {
		return nil
	}
	// A table is quickest when under a third full.
	sizeFor := func(keys int) int { return min(floorPower(max(6*keys, 16)), mostSlots[K](s.desk.table)) }
	guess, sure := sizeFor(min(w.distinct, s.length())), sizeFor(s.length())
	err := w.countIn(ctx, s, guess, r)
	if errors.Is(err, errFull) && sure > guess {
		err = w.countIn(ctx, s, sure, r)
	}
	if errors.Is(err, errFull) {
		return w.split(ctx, s, min(max(4*s.length()/sure, 2), ways), r)
	}
	s.set.drop(s.part)
	return err
}

func (w *worker[K]) countIn(ctx context.Context, s source[K], slots int, r Ranker) error {
	t := newTable[K](s.desk.table, slots)
	defer t.clear()
	if err := s.addTo(ctx, t.add); err != nil {
		return err
	}
	w.distinct = len(t.used)
	t.offerTo(r)
	return nil
}

// split deals a partition into smaller ones, by another hash function, and counts those.
func (w *worker[K]) split(ctx context.Context, s source[K], parts int, r Ranker) error {
	smaller := s.set.space.newSet(parts)
	defer func() { smaller.file.Close() }()
	d := dealer[K]{set: smaller, desk: s.desk}
	if err := s.read(ctx, d.deal); err != nil {
		return err
	}
	s.set.drop(s.part)
	if err := d.finish(); err != nil {
		return err
	}
	for part, hot := range dealTallies(smaller, nil, s.hot) {
		if err := w.count(ctx, source[K]{set: smaller, part: part, hot: hot, desk: s.desk}, r); err != nil {
			return err
		}
	}
	return nil
}
