package groupby

import (
	"encoding/binary"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// state is the [groups.State] of a query: the rows of each group if they are counted, and the totals of each value column.
type state struct {
	counted bool
	rows    []int64
	columns []column
	encoded groups.List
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

func (s *state) Encode(from, to int) groups.Fields {
	out := &s.encoded
	out.Reset()
	for id := from; id < to; id++ {
		if s.counted {
			out.Buffer = binary.AppendUvarint(out.Buffer, uint64(s.rows[id]))
		}
		for i := range s.columns {
			out.Buffer = s.columns[i].encode(out.Buffer, uint32(id))
		}
		out.End()
	}
	return out.Fields()
}

func (s *state) Merge(ids []uint32, encoded groups.Fields) {
	for i, id := range ids {
		data := encoded.Text(i)
		if s.counted {
			rows, n := binary.Uvarint(data)
			s.rows[id], data = s.rows[id]+int64(rows), data[n:]
		}
		for c := range s.columns {
			data = s.columns[c].merge(id, data)
		}
	}
}
