package topip

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

type ranked = address.Tally[address.Addr]

const tallySize = int64(unsafe.Sizeof(ranked{}))

// compareRanks puts the larger count first, then the smaller address.
func compareRanks(a, b ranked) int {
	if a.Count != b.Count {
		return cmp.Compare(b.Count, a.Count)
	}
	return a.Key.Compare(b.Key)
}

// A ranking keeps the K best of the addresses offered, in a heap with the worst of them at its root.
type ranking struct {
	k      int
	memory slab.Slab

	mu       sync.Mutex
	heap     []ranked
	overflow bool // there were more addresses than room, and K asks for more too
}

func newRanking(k, room int) (*ranking, error) {
	memory, err := slab.New(room * int(tallySize))
	return &ranking{k: k, memory: memory, heap: slab.As[ranked](memory)[:0]}, err
}

func (r *ranking) free() { r.memory.Free() }

// A ranker is one goroutine's way into a ranking. It remembers what an address
// last had to beat, and so turns nearly all away without taking the lock.
type ranker struct {
	ranking *ranking
	bar     ranked
}

func (r *ranking) ranker() *ranker {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lowest() == 0 || len(r.heap) < r.k {
		return &ranker{ranking: r}
	}
	return &ranker{r, r.heap[0]}
}

// Bar returns a count below which no address need be offered.
func (r *ranker) Bar() uint64 { return r.bar.Count }

// Offer enters an address with its whole count, which is not zero.
func (r *ranker) Offer(addr address.Addr, count uint64) {
	if count >= r.bar.Count {
		r.challenge(ranked{Key: addr, Count: count})
	}
}

func (r *ranker) challenge(t ranked) {
	if compareRanks(t, r.bar) < 0 {
		r.bar = r.ranking.add(t)
	}
}

// add returns what the next address must beat.
func (r *ranking) add(t ranked) (bar ranked) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.heap) < cap(r.heap) {
		if r.heap = append(r.heap, t); len(r.heap) == cap(r.heap) {
			for i := len(r.heap)/2 - 1; i >= 0; i-- {
				r.sink(i, r.heap[i])
			}
		}
		return ranked{}
	}
	r.overflow = len(r.heap) < r.k
	if compareRanks(t, r.heap[0]) < 0 {
		r.sink(0, t)
	}
	return r.heap[0]
}

// sink puts t at position i of the heap, or as far below as it belongs.
func (r *ranking) sink(i int, t ranked) {
	heap := r.heap
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && compareRanks(heap[child+1], heap[child]) > 0 {
			child++
		}
		if compareRanks(heap[child], t) <= 0 {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = t
}

// lowest returns the count of the last address that there is room for, or zero if there is still room.
func (r *ranking) lowest() uint64 {
	if len(r.heap) < cap(r.heap) {
		return 0
	}
	return r.heap[0].Count
}

func (r *ranking) reset() { r.heap, r.overflow = r.heap[:0], false }

// entries returns the ranking in order.
func (r *ranking) entries() ([]Entry, error) {
	if r.overflow {
		return nil, fmt.Errorf("%w: there is room to rank %d addresses, and the input has more; lower -k or raise --memory", ErrMemory, len(r.heap))
	}
	const long = 1 << 16
	if len(r.heap) > long {
		debug.FreeOSMemory() // the entries take the place of what was counted in
	}
	slices.SortFunc(r.heap, compareRanks)
	entries := make([]Entry, len(r.heap))
	for i, t := range r.heap {
		entries[i] = Entry{t.Key.NetIP(), t.Count}
	}
	return entries, nil
}
