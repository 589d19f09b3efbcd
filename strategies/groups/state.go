package groups

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// State holds what a job knows of some groups, in slices that the groups' numbers index.
// [Values] suits most jobs.
type State interface {
	// Grow adds groups that have had no rows, until there are n.
	Grow(n int)
	// Reset forgets all groups.
	Reset()
	// Size returns about how many bytes are in use.
	Size() int
	// Encode returns the state of the groups from one number up to another. It need only be valid
	// until the next call. Its Data needs 64 bytes of capacity behind the last state, as that of a [List] has.
	Encode(from, to int) Fields
	// Merge adds each encoded state to the group with the matching id. The order of merging must not matter.
	// At least 64 bytes may be read past the end of each.
	Merge(ids []uint32, encoded Fields)
}

// Values is a [State] of one T for each group.
type Values[T any] struct {
	// Of holds the value of each group.
	Of []T

	empty  T
	merge  func(into *T, from T)
	bounds []uint32
}

// NewValues returns a function that makes [Values], to pass to [New]. A group starts as empty, and merge
// adds one value of a group to another. T may hold only numbers of fixed size, such as int64, in arrays and structs.
func NewValues[T any](empty T, merge func(into *T, from T)) func() *Values[T] {
	if binary.Size([]T{empty}) <= 0 {
		panic(fmt.Sprintf("groups: %T holds more than numbers of fixed size, so it cannot be written to disk", empty))
	}
	return func() *Values[T] { return &Values[T]{empty: empty, merge: merge} }
}

// Grow adds empty groups until there are n.
func (v *Values[T]) Grow(n int) { v.Of = slab.Extend(v.Of, n, v.empty) }

// Reset forgets all groups.
func (v *Values[T]) Reset() { v.Of = v.Of[:0] }

// Size returns the bytes in use.
func (v *Values[T]) Size() int { return len(slab.Bytes(v.Of)) }

// Encode returns the values as they lie in memory.
func (v *Values[T]) Encode(from, to int) Fields {
	size := uint32(unsafe.Sizeof(v.empty))
	for start := uint32(len(v.bounds)/2) * size; len(v.bounds) < 2*(to-from); start += size {
		v.bounds = append(v.bounds, start, start+size+1)
	}
	v.Of = slab.Grow(v.Of, vector.Width)
	return Fields{Data: slab.Bytes(v.Of[from:]), Bounds: v.bounds, Stride: 2}
}

// Merge adds each encoded value to the group with the matching id.
func (v *Values[T]) Merge(ids []uint32, encoded Fields) {
	var from [1]T
	for i, id := range ids {
		copy(slab.Bytes(from[:]), encoded.Text(i))
		v.merge(&v.Of[id], from[0])
	}
}
