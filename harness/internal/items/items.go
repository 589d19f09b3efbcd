// Package items holds the operations on slices that package slices lacks.
package items

import "slices"

// Find returns the first item that matches, or nil.
func Find[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

// Filter returns a new slice of the items that match.
func Filter[T any](items []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !matches(item) })
}

// Prefer returns the items that match, or all if none does.
func Prefer[T any](items []T, matches func(T) bool) []T {
	if some := Filter(items, matches); len(some) > 0 {
		return some
	}
	return items
}

// Map converts each item.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Group gathers the items that share a key, in the order in which the keys first appear.
func Group[T any](items []T, key func(T) string) [][]T {
	var groups [][]T
	places := map[string]int{}
	for _, item := range items {
		place, seen := places[key(item)]
		if !seen {
			place = len(groups)
			places[key(item)], groups = place, append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}
