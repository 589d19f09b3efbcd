package groups

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Joiner makes one key of several columns. Joined keys sort as their columns do, the first column first.
// The zero value is ready to use, by one worker.
//
// A zero byte stands between the fields. Within them, the bytes 0 and 1 are written as 1 1 and 1 2.
type Joiner struct {
	text   []byte
	bounds []uint32
}

// Join returns the keys of n rows, which are valid until the next call.
// One column is its own key, and with none all keys are empty.
func (j *Joiner) Join(n int, columns ...Fields) Fields {
	switch len(columns) {
	case 0:
		j.text, j.bounds = resized(j.text, vector.Width), append(j.bounds[:0], 0, 1)
		return Fields{Data: j.text, Bounds: j.bounds}
	case 1:
		return columns[0]
	}
	j.bounds = resized(j.bounds, n+1)
	j.bounds[0], j.text = 0, kernels.Concat(j.text, columns, j.bounds[1:])
	if bytes.Count(j.text, []byte{0}) != n*len(columns) || bytes.IndexByte(j.text, 1) >= 0 {
		j.escape(n, columns)
	}
	return Fields{Data: j.text, Bounds: j.bounds, Stride: 1}
}

func (j *Joiner) escape(n int, columns []Fields) {
	text := j.text[:0]
	for row := range n {
		for c := range columns {
			for _, b := range columns[c].Text(row) {
				if b <= 1 {
					text = append(text, 1, b+1)
				} else {
					text = append(text, b)
				}
			}
			text = append(text, 0)
		}
		j.bounds[row+1] = uint32(len(text))
	}
	j.text = append(text, make([]byte, vector.Width)...)[:len(text)]
}

// SplitKey appends to fields the fields of a key that [Joiner.Join] made of so many columns.
func SplitKey(fields [][]byte, key []byte, columns int) [][]byte {
	if columns == 1 {
		return append(fields, key)
	}
	for range columns {
		var field []byte
		field, key, _ = bytes.Cut(key, []byte{0})
		if bytes.IndexByte(field, 1) >= 0 {
			field = bytes.ReplaceAll(bytes.ReplaceAll(field, []byte{1, 1}, []byte{0}), []byte{1, 2}, []byte{1})
		}
		fields = append(fields, field)
	}
	return fields
}
