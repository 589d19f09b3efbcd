package groups

import (
	"runtime"
	"slices"
	"sync"
)

// Top keeps the items that come first in an order, in a heap with the last of them at its root.
// Its methods may be called concurrently.
type Top[T any] struct {
	limit   int
	compare func(a, b T) int

	mu      sync.Mutex
	items   []T
	isHeap  bool
	dropped bool
}

// NewTop returns a list of up to limit items, or of all for zero.
func NewTop[T any](limit int, compare func(a, b T) int) *Top[T] {
	return &Top[T]{limit: limit, compare: compare}
}

// NewTopIn returns a list of up to len(room) items, one or more, that keeps them in room.
func NewTopIn[T any](room []T, compare func(a, b T) int) *Top[T] {
	return &Top[T]{limit: len(room), compare: compare, items: room[:0]}
}

// Offer adds an item, and drops the last if there are then too many.
func (t *Top[T]) Offer(item T) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.full() {
		t.items = append(t.items, item)
		return
	}
	if t.dropped = true; t.compare(item, t.last()) < 0 {
		t.siftDown(0, item)
	}
}

// Bar returns the item that an offer must come before, once the list is full.
// A caller with many items keeps it, and offers only those that pass it.
func (t *Top[T]) Bar() (bar T, full bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.full() {
		return bar, false
	}
	return t.last(), true
}

// Dropped reports whether more items were offered than the list keeps.
func (t *Top[T]) Dropped() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.dropped
}

// Reset empties the list.
func (t *Top[T]) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.items, t.isHeap, t.dropped = t.items[:0], false, false
}

// Sorted returns the items kept, in order. They are valid until the next call.
func (t *Top[T]) Sorted() []T {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sort(t.items, runtime.GOMAXPROCS(0))
	t.isHeap = false
	return t.items
}

func (t *Top[T]) full() bool { return t.limit > 0 && len(t.items) == t.limit }

func (t *Top[T]) last() T {
	if !t.isHeap {
		for i := len(t.items)/2 - 1; i >= 0; i-- {
			t.siftDown(i, t.items[i])
		}
		t.isHeap = true
	}
	return t.items[0]
}

// siftDown puts item at position i of the heap, or as far below as it belongs.
func (t *Top[T]) siftDown(i int, item T) {
	heap := t.items
	for child := 2*i + 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && t.compare(heap[child+1], heap[child]) > 0 {
			child++
		}
		if t.compare(heap[child], item) <= 0 {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = item
}

// sort splits a long list at the median of a sample, and sorts the sides on different cores.
func (t *Top[T]) sort(items []T, cores int) {
	const long, samples = 1 << 15, 255
	if cores < 2 || len(items) < long {
		slices.SortFunc(items, t.compare)
		return
	}
	sample := make([]T, samples)
	for i := range sample {
		sample[i] = items[i*(len(items)/samples)]
	}
	slices.SortFunc(sample, t.compare)
	below := 0
	for i, item := range items {
		if t.compare(item, sample[samples/2]) < 0 {
			items[i], items[below] = items[below], item
			below++
		}
	}
	var side sync.WaitGroup
	side.Go(func() { t.sort(items[:below], cores/2) })
	t.sort(items[below:], cores-cores/2)
	side.Wait()
}
