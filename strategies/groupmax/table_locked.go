// table=locked: all workers share one map behind one mutex. It holds each key
// once and needs no merge, but only one worker at a time can use it.

package groupmax

import (
	"sync"

	"github.com/bulkbench/bulkbench/strategies/records"
)

type lockedTable struct {
	mu     sync.Mutex
	groups mapped
}

func newLockedTable(int) table { return &lockedTable{} }

func (t *lockedTable) add(_ int, r *rows) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for row := range r.Len {
		t.groups.add(r, row)
	}
}

func (t *lockedTable) merge(records.Notation) []*winners { return []*winners{&t.groups.winners} }
