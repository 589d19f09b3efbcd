// table=hybrid: workers start with table=open, and move to one shared table once
// their own outgrow the cache. Then each key is held once and no merge is left,
// at the cost of a second kind of table, and of locks.

package groupmax

import "github.com/bulkbench/bulkbench/strategies/records"

// privateGroups is how many groups the workers may hold in all before they share.
const privateGroups = 1 << 19

type hybridTable struct {
	private openTable
	limit   int
	shared  *shared
	// dealers has one for each worker that has moved.
	dealers []*dealer
}

func newHybridTable(workers int) table {
	return &hybridTable{
		private: make(openTable, workers), limit: max(privateGroups/workers, 2*cachedGroups),
		shared: newShared(workers), dealers: make([]*dealer, workers),
	}
}

func (t *hybridTable) add(worker int, r *rows) {
	if d := t.dealers[worker]; d != nil {
		t.shared.add(d, r)
		return
	}
	t.private.add(worker, r)
	if own := t.private[worker]; own.keys.Len() > t.limit {
		t.shared.absorb(&own.winners, r.notation)
		t.private[worker], t.dealers[worker] = nil, new(dealer)
	}
}

func (t *hybridTable) merge(notation records.Notation) []*winners {
	return t.private.mergeInto(t.shared, notation)
}
