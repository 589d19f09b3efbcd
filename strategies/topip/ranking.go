package topip

import (
	"cmp"
	"runtime/debug"
	"sync"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/groups/counter"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

type tally = counter.Tally[address.Addr]

const tallySize = int64(unsafe.Sizeof(tally{}))

// compareRanks puts the larger count first, then the smaller address.
func compareRanks(a, b tally) int {
	if a.Count != b.Count {
		return cmp.Compare(b.Count, a.Count)
	}
	return a.Key.Compare(b.Key)
}

// A ranking keeps the best addresses, off the heap. It may have room for fewer than the k that are asked for.
type ranking struct {
	top     *groups.Top[tally]
	k, room int
	memory  slab.Slab
	// drain, if set, takes every address in place of top.
	drain func([]tally) error
}

func newRanking(k, room int) (*ranking, error) {
	memory, err := slab.New(room * int(tallySize))
	return &ranking{top: groups.NewTopIn(slab.As[tally](memory), compareRanks), k: k, room: room, memory: memory}, err
}

// drainBatch is how many addresses a drain gets at a time.
const drainBatch = 1024

// newDrain returns a ranking that hands every address to take, whose calls do not overlap.
func newDrain(take func([]tally) error) *ranking {
	var mu sync.Mutex
	return &ranking{drain: func(tallies []tally) error {
		mu.Lock()
		defer mu.Unlock()
		return take(tallies)
	}}
}

func (r *ranking) check() error {
	if r.room < r.k && r.top.Dropped() {
		return option.Errorf("%w: there is room to rank %d addresses, and the input has more; lower %v or raise %v", ErrMemory, r.room, option.Name("K"), memoryOption)
	}
	return nil
}

// entries returns the ranking in order.
func (r *ranking) entries() []Entry {
	const long = 1 << 16
	tallies := r.top.Sorted()
	if len(tallies) > long {
		debug.FreeOSMemory() // the entries take the place of what was counted in
	}
	entries := make([]Entry, len(tallies))
	for i, t := range tallies {
		entries[i] = Entry{t.Key.NetIP(), t.Count}
	}
	return entries
}

// A ranker is one goroutine's way into a ranking. It remembers what an address
// last had to beat, and so turns nearly all away without taking the lock.
type ranker[K address.Key] struct {
	*ranking
	bar     tally
	waiting []tally // for the drain
	err     error
}

// offerTo calls offer with a ranker.
func offerTo[K address.Key](to *ranking, offer func(*ranker[K]) error) error {
	r := &ranker[K]{ranking: to}
	if to.drain == nil {
		r.raiseBar()
		return offer(r)
	}
	r.waiting = make([]tally, 0, drainBatch)
	err := offer(r)
	return cmp.Or(err, r.err, r.drain(r.waiting))
}

// raiseBar leaves a ranking that lacks room without a bar until it has overflowed, so that this is noticed.
func (r *ranker[K]) raiseBar() {
	if r.room == r.k || r.top.Dropped() {
		r.bar, _ = r.top.Bar()
	}
}

// Bar returns a count below which no address need be offered.
func (r *ranker[K]) Bar() uint64 { return r.bar.Count }

// Offer enters an address with its whole count, which is not zero.
func (r *ranker[K]) Offer(key K, count uint64) {
	t := tally{Key: address.Of(key), Count: count}
	if r.drain != nil {
		if r.waiting = append(r.waiting, t); len(r.waiting) == drainBatch {
			r.err, r.waiting = cmp.Or(r.err, r.drain(r.waiting)), r.waiting[:0]
		}
	} else if count >= r.bar.Count && compareRanks(t, r.bar) < 0 {
		r.top.Offer(t)
		r.raiseBar()
	}
}
