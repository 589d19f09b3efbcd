package groupby

import (
	"fmt"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// values is one value column of a batch.
type values struct {
	records.Decimals
	// wide holds the plain text of each row in Decimals.Wide. It is empty for those that fit 128 bits.
	wide groups.List
	// wideIndex gives each row's place in those lists, or -1. It is only set if there are any.
	wideIndex []int
}

type worker struct {
	*groupscan.Worker[*state]
	// first is the place of the first value column in a batch.
	first  int
	values []values
	rows   []uint32
}

func (q *query) startWorker(scanning *groupscan.Worker[*state]) func() error {
	w := &worker{Worker: scanning, first: len(q.scan.Keys), values: make([]values, len(q.scan.Values))}
	batch := groups.Batch[*state]{Reject: w.RejectKey, Update: func(s *state, rows, ids []uint32) { s.update(w.values, rows, ids) }}
	return func() error {
		if w.convert(); w.Batch.Len == 0 {
			return nil
		}
		batch.Keys, batch.Len = w.Keys(), w.Batch.Len
		return w.Add(batch)
	}
}

// convert reads the value columns. A row with a bad value leaves the batch, so that it counts nowhere, and so does a blank one.
func (w *worker) convert() {
	for again := true; again; again = w.Batch.DropRejected() || w.dropBlank() {
		for i := range w.values {
			w.values[i].read(w.Batch, w.first+i)
		}
	}
}

// dropBlank drops the rows of nothing but delimiters, as spreadsheets save an empty line, and reports whether there were any.
func (w *worker) dropBlank() bool {
	b := w.Batch
	if len(w.values) > 0 && w.values[0].Complete || len(b.Columns) > 0 && !b.Columns[0].AnyEmpty(b.Len) {
		return false
	}
	w.rows = w.rows[:0]
	for row := range b.Len {
		if !b.Blank(row) {
			w.rows = append(w.rows, uint32(row))
		}
	}
	dropped := len(w.rows) < b.Len
	b.Keep(w.rows)
	return dropped
}

func (v *values) read(b *records.Batch, column int) {
	b.Decimals(column, &v.Decimals)
	if len(v.Wide) == 0 {
		return
	}
	v.wide.Reset()
	v.wideIndex = slab.Extend(v.wideIndex[:0], b.Len, -1)
	for i, row := range v.Wide {
		start := len(v.wide.Buffer)
		if v.wideIndex[row] = i; !fitsLong(v.Scientific[i]) {
			v.wide.Buffer, _ = b.AppendPlain(v.wide.Buffer, row, column) // Decimals has read it
		}
		if len(v.wide.Buffer)-start > MaxDigits {
			b.Reject(row, column, fmt.Errorf("%s has more than %d digits", records.Excerpt(b.Columns[column].Text(row)), MaxDigits))
		}
		v.wide.End()
	}
}

// ensureTotal makes the one group of a query without keys, in case no row did.
func (q *query) ensureTotal(g *groups.Grouper[*state]) error {
	if len(q.scan.Keys) > 0 {
		return nil
	}
	return g.Add(0, groups.Batch[*state]{Keys: new(groups.Joiner).Join(1), Len: 1, Update: func(*state, []uint32, []uint32) {}})
}
