package groups

import (
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
)

const (
	// entryBatchSize is how many bytes of entries are handed over at a time.
	entryBatchSize = 256 << 10
	// entryBatches is how many go round: one is filled, one is read, and one spares either side a wait.
	entryBatches = 3
)

// Entries reads the result of [Grouper.Rank], in the manner of a [bufio.Scanner], until the grouper is closed.
// Another goroutine merges the sorted runs meanwhile, which is about half of the work of printing them.
type Entries struct {
	ctx  context.Context
	stop context.CancelFunc
	// A batch holds keys and values in turn. It goes by value, so that the two sides share no cache line.
	filled, emptied chan List
	// mergeErr is set before filled is closed.
	mergeErr error

	batch  List
	fields Fields
	// unread is the number of the batch's first field that follows the entry.
	unread int
	ended  bool
	err    error
}

func newEntries(ctx context.Context, rows *extsort.Rows, top int) *Entries {
	merging, stop := context.WithCancel(ctx)
	e := &Entries{ctx: ctx, stop: stop, filled: make(chan List, entryBatches), emptied: make(chan List, entryBatches)}
	for range entryBatches - 1 {
		e.emptied <- List{}
	}
	go func() {
		defer close(e.filled)
		e.mergeErr = e.merge(merging, rows, top)
	}()
	return e
}

func (e *Entries) merge(ctx context.Context, rows *extsort.Rows, top int) error {
	// Once a batch has grown to hold a long entry, it alone goes round, lest the others grow too.
	grown := false
	isGrown := func(batch List) bool { return cap(batch.Buffer) > 4*entryBatchSize }
	for count, more := 0, rows.Next(); more; {
		var batch List
		select {
		case batch = <-e.emptied:
		case <-ctx.Done():
			return ctx.Err()
		}
		if grown && !isGrown(batch) {
			continue
		}
		for batch.Reset(); more && batch.Size() < entryBatchSize; more = count != top && rows.Next() {
			batch.Add(rows.Key())
			batch.Add(rows.Value())
			count++
		}
		grown = isGrown(batch)
		e.filled <- batch
	}
	return rows.Err()
}

// Next moves to the next entry. It returns false at the end, and on an error or cancellation.
func (e *Entries) Next() bool {
	if !e.ended && e.unread == e.batch.Len() {
		e.nextBatch()
	}
	e.unread += 2
	return !e.ended
}

func (e *Entries) nextBatch() {
	e.emptied <- e.batch
	batch, more := <-e.filled
	if !more {
		e.ended, e.err = true, e.mergeErr
		return
	}
	e.batch, e.fields, e.unread, e.err = batch, batch.Fields(), 0, e.ctx.Err()
	e.ended = e.err != nil
}

// Key returns the entry's sort key, which is valid until the next call of Next.
func (e *Entries) Key() []byte { return e.field(e.unread - 2) }

// Value returns the entry's value, which is valid until the next call of Next.
func (e *Entries) Value() []byte { return e.field(e.unread - 1) }

// field leaves no capacity, through which a caller's append would overwrite the next one.
func (e *Entries) field(i int) []byte { return slices.Clip(e.fields.Text(i)) }

// Err returns what stopped Next, if it was not the end.
func (e *Entries) Err() error { return e.err }

// close waits until nothing reads the sorter's memory.
func (e *Entries) close() {
	e.stop()
	for open := true; open; {
		_, open = <-e.filled
	}
	e.ended = true
}
