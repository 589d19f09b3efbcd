// table=open: each worker has an open-addressing table that holds short keys in
// its slots and looks up a whole column at a time. It is the fastest, and it is
// a hash table that we must maintain.

package groupmax

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/keyindex"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type openTable []*indexed

type indexed struct {
	keys *keyindex.Index
	ids  []uint32
	winners
}

func newOpenTable(workers int) table {
	t := make(openTable, workers)
	for i := range t {
		t[i] = &indexed{keys: keyindex.New()}
	}
	return t
}

func (t openTable) add(worker int, r *rows) {
	g := t[worker]
	g.ids = slices.Grow(g.ids[:0], r.Len)[:r.Len]
	g.keys.Lookup(&r.Columns[keyColumn].Fields, g.ids)
	g.extend(g.keys.Len())
	for row := 0; ; row++ {
		if row += firstContender(g.ids[row:], r.values[row:], g.values); row == r.Len {
			return
		}
		g.offer(g.ids[row], r, row)
	}
}

// firstContender returns the first row that is not below its group's best. Few rows are.
func firstContender(ids []uint32, values, best []float64) int {
	values = values[:len(ids)]
	for row, id := range ids {
		if values[row] >= best[id] {
			return row
		}
	}
	return len(ids)
}

func (t openTable) merge(notation records.Notation) []*winners {
	all := t[0]
	for _, other := range t[1:] {
		for theirs := range uint32(other.keys.Len()) {
			id := all.keys.ID(other.keys.Key(theirs))
			all.extend(all.keys.Len())
			all.adopt(id, &other.winners, theirs, notation)
		}
	}
	return []*winners{&all.winners}
}
