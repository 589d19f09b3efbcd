// table=open: each worker has an open-addressing table that holds short keys in
// its slots and looks up a whole column at a time. Nothing is faster on few keys,
// and it is a hash table that we must maintain.

package groupmax

import (
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/internal/keyindex"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// cachedGroups is about as many winners as stay in a core's own cache.
const cachedGroups = 1 << 13

type openTable []*indexed

type indexed struct {
	keys            *keyindex.Index
	ids, contenders []uint32
	numbered
}

func newOpenTable(workers int) table { return make(openTable, workers) }

func (t openTable) add(worker int, r *rows) {
	if t[worker] == nil {
		t[worker] = &indexed{keys: keyindex.New()}
		t[worker].open()
	}
	g := t[worker]
	g.ids = g.keys.Append(g.ids[:0], &r.Columns[keyColumn].Fields, r.Len)
	g.extend(g.keys.Len())
	g.contenders = contenders(slices.Grow(g.contenders[:0], r.Len), g.ids, r.values, g.best, r.blurred)
	if g.keys.Len() > cachedGroups {
		for _, row := range g.contenders {
			g.at(g.refs[g.ids[row]]).prefetch()
		}
	}
	for _, row := range g.contenders {
		g.offerRow(g.ids[row], r, int(row))
	}
}

// contenders lists the rows that may beat their group's best. An equal float can
// only do so if values are blurred, since this worker's best came earlier.
// The loop has no branch: with a running total, about half of the rows get through.
func contenders(rows, ids []uint32, values, best []float64, blurred bool) []uint32 {
	rows, values = rows[:len(ids)], values[:len(ids)]
	n := 0
	if blurred {
		for row, id := range ids {
			rows[n] = uint32(row)
			n += oneIf(values[row] >= best[id])
		}
		return rows[:n]
	}
	for row, id := range ids {
		rows[n] = uint32(row)
		n += oneIf(values[row] > best[id])
	}
	return rows[:n]
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (t openTable) merge(notation records.Notation) []*winners {
	return t.mergeInto(newShared(len(t)), notation)
}

func (t openTable) mergeInto(all *shared, notation records.Notation) []*winners {
	var merging sync.WaitGroup
	for _, g := range t {
		if g != nil {
			merging.Go(func() { all.absorb(&g.winners, notation) })
		}
	}
	merging.Wait()
	return all.sets()
}
