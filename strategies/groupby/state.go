package groupby

import (
	"encoding/binary"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// state is the [groups.State] of a query: the rows of each group if they are counted, and the totals of each value column.
type state struct {
	counted bool
	rows    []int64
	columns []column

	encoded groups.Fields
	// unread holds, while merging, where the rest of each encoded state starts.
	unread []uint32
}

func (q *query) newState() *state {
	return &state{counted: q.counted, columns: make([]column, len(q.scan.Values))}
}

func (s *state) Grow(n int) {
	if s.counted {
		s.rows = slab.Extend(s.rows, n, 0)
	}
	for i := range s.columns {
		s.columns[i].fixed = slab.Extend(s.columns[i].fixed, n, noValues)
	}
}

func (s *state) Reset() {
	s.rows = s.rows[:0]
	for i := range s.columns {
		s.columns[i].reset()
	}
}

func (s *state) Size() int {
	size := 8 * len(s.rows)
	for i := range s.columns {
		size += s.columns[i].size()
	}
	return size
}

func (s *state) update(batch []values, rows, ids []uint32) {
	if s.Size() > vector.CacheSize {
		s.prefetch(ids)
	}
	if s.counted {
		counts := s.rows
		for _, id := range ids {
			counts[id]++
		}
	}
	for i := range s.columns {
		s.columns[i].update(&batch[i], rows, ids)
	}
}

func (s *state) prefetch(ids []uint32) {
	if s.counted {
		vector.Prefetch(s.rows, ids, 0)
	}
	for i := range s.columns {
		vector.Prefetch(s.columns[i].fixed, ids, 0)
	}
}

// Encode writes a group's count of rows as a varint, and then its totals of each column.
func (s *state) Encode(from, to int) groups.Fields {
	text, bounds := s.encoded.Data[:0], s.encoded.Bounds[:0]
	bounds = append(bounds, 0)
	for id := from; id < to; id++ {
		if s.counted {
			text = binary.AppendUvarint(text, uint64(s.rows[id]))
		}
		for i := range s.columns {
			text = s.columns[i].encode(text, uint32(id))
		}
		text = append(text, 0)
		bounds = append(bounds, uint32(len(text)))
	}
	s.encoded = groups.Fields{Data: slices.Grow(text, vector.Width), Bounds: bounds, Stride: 1}
	return s.encoded
}

func (s *state) Merge(ids []uint32, encoded groups.Fields) {
	s.unread = s.unread[:0]
	for i, id := range ids {
		at := encoded.Bounds[i*encoded.Stride]
		if s.counted {
			rows, n := binary.Uvarint(encoded.Data[at:])
			s.rows[id], at = s.rows[id]+int64(rows), at+uint32(n)
		}
		s.unread = append(s.unread, at)
	}
	for i := range s.columns {
		s.columns[i].merge(ids, encoded.Data, s.unread)
	}
}
