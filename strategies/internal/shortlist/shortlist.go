// Package shortlist keeps the first few of many items, in bounded memory.
package shortlist

import "slices"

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
	slices.SortFunc(l.items, l.compare)
	if l.limit > 0 && len(l.items) >= l.limit {
		l.items, l.pruned = l.items[:l.limit], true
	}
	return l.items
}
