package groupscan

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A Worker is one goroutine's part in a scan.
type Worker[S groups.State] struct {
	// Batch holds the rows at hand that passed the filter.
	Batch *records.Batch
	// Decoded says that they came from another encoding. They are then always UTF-8, even where the input was not valid.
	Decoded bool

	scan    *Scan[S]
	number  int
	joiner  groups.Joiner
	columns []groups.Fields
}

// Keys returns the key of each row in the batch.
func (w *Worker[S]) Keys() groups.Fields {
	w.columns = w.columns[:0]
	for i := range w.scan.keys {
		w.columns = append(w.columns, w.Batch.Columns[i].Fields)
	}
	return w.joiner.Join(w.Batch.Len, w.columns...)
}

// Add enters rows of the batch in the groups.
func (w *Worker[S]) Add(b groups.Batch[S]) error { return w.scan.Groups.Add(w.number, b) }

// RejectKey reports a row whose key is not UTF-8.
func (w *Worker[S]) RejectKey(row int) {
	column := slices.IndexFunc(w.columns, func(c groups.Fields) bool { return !utf8.Valid(c.Text(row)) })
	w.Batch.Reject(row, column, blocks.ErrEncoding)
}

// rejectUndecodedKeys drops the rows with a key that the decoder could not read, since all such would look alike.
func (w *Worker[S]) rejectUndecodedKeys() {
	b := w.Batch
	for column := range w.scan.keys {
		for row := range b.Len {
			if !b.Reader().ValidText(b.Columns[column].Text(row)) {
				b.Reject(row, column, blocks.ErrEncoding)
			}
		}
	}
	b.DropRejected()
}

// Run reads the input. For each worker it calls start once, and then the function that start returned for each batch.
// If it fails, it closes the scan.
func (s *Scan[S]) Run(ctx context.Context, start func(*Worker[S]) func() error) (err error) {
	type started struct {
		Worker[S]
		selector *records.Selector
		add      func() error
	}
	workers := make([]*started, s.plan.Workers)
	s.Summary, err = s.Table.Scan(ctx, s.plan, func(number int, block *records.Block) error {
		w := workers[number]
		if w == nil {
			w = &started{Worker: Worker[S]{scan: s, number: number}, selector: s.filter.NewSelector()}
			workers[number], w.add = w, start(&w.Worker)
		}
		w.Decoded = !block.Reader.ValidText([]byte(string(utf8.RuneError)))
		for w.Batch = range block.Batches() {
			if w.selector.Apply(w.Batch); w.Decoded {
				w.rejectUndecodedKeys()
			}
			if w.Batch.Len == 0 {
				continue
			}
			if err := w.add(); err != nil {
				return err
			}
		}
		return nil
	})
	if s.Strategy = Strategies().Name(s.plan.Resolve(s.choice)); err != nil {
		s.Close()
	}
	return err
}
