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
	for i := range t[1:] {
		for _, w := range t[1+i].all() {
			id := all.id(w.key())
			all.refs[id] = all.offer(all.refs[id], new(w.entrant()), notation)
		}
	}
	return []*winners{&all.winners}
}
