package groupmax

import (
	"math"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A table leads from a row's key to its group's winner so far.
type table interface {
	// add offers every row of a batch to its group. Workers call it at the same time.
	add(worker int, r *rows)
	// merge returns the winners, with each group's in one of the sets only.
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

// offer is [winners.offer] for a row that has a value. A group whose key is not valid text gets no winner.
func (r *rows) offer(row int, set *winners, at ref) ref {
	var e entrant // a composite literal would be built aside and copied, which stalls
	e.nearest, e.line, e.row = r.values[row], r.Line(row), r.Row(row)
	e.key, e.value = r.key(row), r.Columns[valueColumn].Text(row)
	if at == 0 && !r.in.ValidText(e.key) {
		r.Reject(row, keyColumn, blocks.ErrEncoding)
		return 0
	}
	return set.offer(at, &e, r.notation)
}

// numbered is a set of winners for groups that are numbered from zero.
type numbered struct {
	// best repeats each winner's nearest float64. Most rows lose to that, and touch nothing else.
	best []float64
	refs []ref
	winners
}

func (n *numbered) extend(groups int) {
	for len(n.best) < groups {
		n.best, n.refs = append(slab.Grow(n.best, 1), math.Inf(-1)), append(slab.Grow(n.refs, 1), 0)
	}
}

func (n *numbered) offerRow(id uint32, r *rows, row int) {
	if r.values[row] < n.best[id] {
		return
	}
	if n.refs[id] = r.offer(row, &n.winners, n.refs[id]); n.refs[id] != 0 {
		n.best[id] = r.values[row]
	}
}

// mapped is a set of winners behind a Go map.
type mapped struct {
	ids map[string]uint32
	numbered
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
	if id := m.id(r.key(row)); r.values[row] >= m.best[id] {
		m.offerRow(id, r, row)
	}
}
