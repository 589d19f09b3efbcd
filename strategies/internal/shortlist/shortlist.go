// Package shortlist keeps the first few of many items, in bounded memory.
package shortlist

import (
	"runtime"
	"slices"
	"sync"
)

// List keeps the items that come first in an order. It gathers twice its limit
// and then drops the worse half, after which most items cost one comparison.
type List[T any] struct {
	limit   int
	compare func(a, b T) int
	items   []T
	pruned  bool
}

// New returns a list of up to limit items, or of all for zero.
func New[T any](limit int, compare func(a, b T) int) *List[T] {
	return &List[T]{limit: limit, compare: compare}
}

// Add offers an item.
func (l *List[T]) Add(item T) {
	if l.pruned && l.compare(item, l.items[l.limit-1]) >= 0 {
		return
	}
	if l.items = append(l.items, item); l.limit > 0 && len(l.items)/2 >= l.limit {
		l.Sorted()
	}
}

// Sorted returns the items kept, in order.
func (l *List[T]) Sorted() []T {
	l.sort(l.items, runtime.GOMAXPROCS(0))
	if l.limit > 0 && len(l.items) >= l.limit {
		l.items, l.pruned = l.items[:l.limit], true
	}
	return l.items
}

// sort parts a long list at the median of a sample, and sorts the sides on different cores.
func (l *List[T]) sort(items []T, cores int) {
	const long, samples = 1 << 15, 255
	if cores < 2 || len(items) < long {
		slices.SortFunc(items, l.compare)
		return
	}
	sample := make([]T, samples)
	for i := range sample {
		sample[i] = items[i*(len(items)/samples)]
	}
	slices.SortFunc(sample, l.compare)
	below := 0
	for i, item := range items {
		if l.compare(item, sample[samples/2]) < 0 {
			items[i], items[below] = items[below], item
			below++
		}
	}
	var side sync.WaitGroup
	side.Go(func() { l.sort(items[:below], cores/2) })
	l.sort(items[below:], cores-cores/2)
	side.Wait()
}
