package groups

import (
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// Fields is a column of byte strings, such as the keys of a batch. Its Text method returns one.
// Take it from a column of package records, or build it with a [List].
type Fields = vector.Fields

// A List holds copies of byte strings, end to end. The zero value is empty.
type List struct {
	// Buffer holds the strings, each with one byte behind it. To add one in
	// place, append it to Buffer and call [List.End].
	Buffer []byte
	bounds []uint32
}

// Add appends a copy of text.
func (l *List) Add(text []byte) {
	start, n := len(l.Buffer), len(l.bounds)
	end := start + len(text)
	if end+vector.Width >= cap(l.Buffer) || n+1 >= cap(l.bounds) {
		l.grow(len(text))
		n = len(l.bounds)
	}
	l.Buffer, l.bounds = l.Buffer[:end+1], l.bounds[:n+1]
	copyPadded(l.Buffer[start:], text)
	l.Buffer[end], l.bounds[n] = 0, uint32(end+1)
}

// End makes a string of what was appended to Buffer since the last one.
func (l *List) End() {
	if len(l.bounds) == 0 {
		l.grow(0)
	}
	l.Buffer = append(l.Buffer, 0)
	l.bounds = append(l.bounds, uint32(len(l.Buffer)))
}

func (l *List) grow(size int) {
	l.Buffer = slab.Grow(l.Buffer, size+1+vector.Width)
	l.bounds = slab.Grow(l.bounds, 2)[:max(len(l.bounds), 1)]
}

// Len returns the number of strings.
func (l *List) Len() int { return max(len(l.bounds)-1, 0) }

// Fields returns the strings, which are valid until the list changes.
func (l *List) Fields() Fields {
	l.Buffer = slab.Grow(l.Buffer, vector.Width)
	return Fields{Data: l.Buffer, Bounds: l.bounds, Stride: 1}
}

// Size returns the bytes that the strings take.
func (l *List) Size() int { return len(l.Buffer) + 4*len(l.bounds) }

// Reset empties the list, and keeps its memory.
func (l *List) Reset() { l.Buffer, l.bounds = l.Buffer[:0], l.bounds[:min(len(l.bounds), 1)] }

// shortText is the length up to which [copyPadded] makes no call.
const shortText = 32

// copyPadded is copy, but may overwrite the first [shortText] bytes of to's capacity, which must be there.
func copyPadded(to, from []byte) {
	if len(from) <= shortText && cap(from) >= shortText {
		text := [shortText]byte(from[:shortText]) // through a variable, or the compiler calls memmove
		*(*[shortText]byte)(to[:shortText]) = text
	} else {
		copy(to, from)
	}
}

// selectRows returns the fields of some rows, with bounds in the array of scratch.
func selectRows(fields Fields, rows []uint32, scratch *[]uint32) Fields {
	bounds := resized(*scratch, 2*len(rows))
	for i, row := range rows {
		*(*[2]uint32)(bounds[2*i:]) = [2]uint32(fields.Bounds[int(row)*fields.Stride:])
	}
	*scratch = bounds
	return Fields{Data: fields.Data, Bounds: bounds, Stride: 2}
}

// resized returns a slice of n elements, of any value, in the array of s if that is large enough.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/2)
	}
	return s[:n]
}
