// table=private: each worker has a map of its own, and they are merged at the
// end. Nothing is shared, but every worker may hold every key.

package groupmax

import "github.com/bulkbench/bulkbench/strategies/records"

type privateTable []mapped

func newPrivateTable(workers int) table { return make(privateTable, workers) }

func (t privateTable) add(worker int, r *rows) {
	groups := &t[worker]
	for row := range r.Len {
		groups.add(r, row)
	}
}

func (t privateTable) merge(notation records.Notation) []*winners {
	all := &t[0]
	for _, other := range t[1:] {
		for key, id := range other.ids {
			all.adopt(all.id([]byte(key)), other.get(id), notation)
		}
	}
	return []*winners{&all.winners}
}
