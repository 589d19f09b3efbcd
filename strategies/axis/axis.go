// Package axis names strategies. A strategy is one choice on each of a task's
// axes, written as in "read=mmap/fanout=errgroup".
package axis

import "slices"

// Value is one choice on an axis, with the code that implements it.
type Value[T any] struct {
	Name string
	Impl T
	// Unavailable says why this system lacks the value. It is empty otherwise.
	Unavailable string
}

// Of is an axis whose values are implemented by a T.
type Of[T any] struct {
	Name string
	// Values runs from the simplest to the most elaborate.
	Values []Value[T]
}

// Axis is an [Of] of any type.
type Axis interface {
	// Key returns the name of the axis.
	Key() string
	// Names lists its values, simplest first.
	Names() []string
	// Lacks says why this system lacks a value, or returns "".
	Lacks(value string) string
}

// Key returns the name of the axis.
func (a Of[T]) Key() string { return a.Name }

// Names lists the values, simplest first.
func (a Of[T]) Names() []string {
	names := make([]string, len(a.Values))
	for i, v := range a.Values {
		names[i] = v.Name
	}
	return names
}

// Lacks says why this system lacks a value, or returns "".
func (a Of[T]) Lacks(value string) string { return a.find(value).Unavailable }

// Pick returns the implementation that c selects. The choice must come from
// [Space.Parse] on a space that holds this axis.
func (a Of[T]) Pick(c Choice) T { return a.find(c[a.Name]).Impl }

func (a Of[T]) find(name string) Value[T] {
	return a.Values[slices.IndexFunc(a.Values, func(v Value[T]) bool { return v.Name == name })]
}
