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
	all := map[string]uint32{}
	play := playoff{notation: notation}
	for i := range t {
		shared := make([]uint32, len(t[i].ids))
		for key, id := range t[i].ids {
			if _, known := all[key]; !known {
				all[key] = uint32(len(all))
			}
			shared[id] = all[key]
		}
		play.enter(&t[i].winners, shared)
	}
	return play.sets
}
