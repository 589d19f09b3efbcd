package groupmax

import "github.com/bulkbench/bulkbench/strategies/records"

// A table leads from a row's key to its group's winner so far.
type table interface {
	// add offers every row of a batch to its group. Workers call it at the same time.
	add(worker int, r *rows)
	// merge returns the winners, with each group's standing in one of the sets only.
	merge(notation records.Notation) []*winners
}

// The columns of a batch.
const (
	keyColumn = iota
	valueColumn
)

// rows is a batch with its values converted.
type rows struct {
	*records.Batch
	// values holds each row's nearest float64, or NaN if it has no value.
	values []float64
	// blurred says that this worker has met a value that its float64 does not stand for alone.
	blurred  bool
	in       *records.Reader
	notation records.Notation
}

func (r *rows) convert() {
	var faithful bool
	r.values, faithful = r.Numbers(valueColumn, r.notation, r.values)
	r.blurred = r.blurred || !faithful
}

func (r *rows) key(row int) []byte { return r.Columns[keyColumn].Text(row) }

// mapped is a set of winners behind a Go map.
type mapped struct {
	ids map[string]uint32
	winners
}

func (m *mapped) id(key []byte) uint32 {
	id, known := m.ids[string(key)]
	if !known {
		if m.ids == nil {
			m.ids = map[string]uint32{}
		}
		id = uint32(len(m.ids))
		m.ids[string(key)] = id
		m.extend(len(m.ids))
	}
	return id
}

func (m *mapped) add(r *rows, row int) {
	if id := m.id(r.key(row)); r.values[row] >= m.values[id] {
		m.offer(id, r, row)
	}
}
