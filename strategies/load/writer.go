package load

import (
	"context"
	"errors"
	"fmt"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

const (
	setSavepoint     = "SAVEPOINT batch"
	undoToSavepoint  = "ROLLBACK TO SAVEPOINT batch"
	releaseSavepoint = "RELEASE SAVEPOINT batch"
)

var errDropped = &target.RefusedError{Message: "the database passed over the row without an error; look for a trigger or rule that discards rows", BadRow: true}

// writer stores batches through one connection, and finds the row at fault when one is refused.
type writer struct {
	job     *job
	conn    target.Conn
	columns []string
	// prepared is the INSERT that the connection keeps parsed.
	prepared string
}

// sendOnce sends the rows as one INSERT, which the database parses for the occasion.
func sendOnce(ctx context.Context, w *writer, rows *batch.Rows) error {
	stored, err := w.conn.Insert(ctx, w.job.table, w.job.table.InsertSQL(w.job.db.Dialect, w.columns, rows.Len()), rows, false)
	return confirm(rows.Len(), stored, err)
}

// sendPrepared sends the rows as INSERTs of perStatement rows, parsed once, and what is left over as one more.
func sendPrepared(ctx context.Context, w *writer, rows *batch.Rows, perStatement int) error {
	from := 0
	for ; from+perStatement <= rows.Len(); from += perStatement {
		if w.prepared == "" {
			w.prepared = w.job.table.InsertSQL(w.job.db.Dialect, w.columns, perStatement)
		}
		stored, err := w.conn.Insert(ctx, w.job.table, w.prepared, rows.Slice(from, from+perStatement), true)
		if err := confirm(perStatement, stored, err); err != nil {
			return err
		}
	}
	if from == rows.Len() {
		return nil
	}
	return sendOnce(ctx, w, rows.Slice(from, rows.Len()))
}

// sendBulk sends the rows through COPY or LOAD DATA LOCAL.
func sendBulk(ctx context.Context, w *writer, rows *batch.Rows) error {
	for table := w.job.table; rows.Len() > 0; {
		n := rows.Len()
		if table.BulkRows != nil {
			n = table.BulkRows(n)
		}
		stored, err := w.conn.(target.BulkLoader).Bulk(ctx, table, w.columns, rows.Slice(0, n).TextReader())
		if err := confirm(n, stored, err); err != nil {
			return err
		}
		rows = rows.Slice(n, rows.Len())
	}
	return nil
}

func confirm(sent int, stored int64, err error) error {
	if err == nil && stored != int64(sent) {
		return errDropped
	}
	return err
}

// transact runs store in the connection's transaction, and commits if the plan says to.
func (w *writer) transact(ctx context.Context, store func() error) error {
	plan := w.job.insert
	// A single statement for a single row commits by itself.
	if !plan.commitEach || plan.batchRows > 1 {
		if err := w.conn.Begin(ctx); err != nil {
			return w.job.broken(err)
		}
	}
	if err := store(); err != nil || !plan.commitEach {
		return err
	}
	return w.job.broken(w.conn.Commit(ctx))
}

// store sends a batch, and names the input's line if a row is refused.
func (w *writer) store(ctx context.Context, rows *batch.Rows) error {
	err := w.send(ctx, rows)
	if !isBadRow(err) {
		return w.job.broken(err)
	}
	// Databases seldom say which row it was. Undo the batch and send its halves: the one that fails holds the row.
	if middle := rows.Len() / 2; middle > 0 && w.conn.Exec(ctx, undoToSavepoint) == nil {
		for _, half := range []*batch.Rows{rows.Slice(0, middle), rows.Slice(middle, rows.Len())} {
			if err := w.store(ctx, half); err != nil {
				return err
			}
		}
	}
	return w.refused(rows.Places[0], rows.Len(), err)
}

// send puts several rows under a savepoint, which a failure leaves standing.
func (w *writer) send(ctx context.Context, rows *batch.Rows) error {
	if rows.Len() == 1 {
		return w.job.insert.send(ctx, w, rows)
	}
	if err := w.conn.Exec(ctx, setSavepoint); err != nil {
		return err
	}
	if err := w.job.insert.send(ctx, w, rows); err != nil {
		return err
	}
	return w.conn.Exec(ctx, releaseSavepoint)
}

func isBadRow(err error) bool {
	refusal, ok := errors.AsType[*target.RefusedError](err)
	return ok && refusal.BadRow
}

// refused reports the refusal of one among so many rows, of which the first is at a place.
func (w *writer) refused(at batch.Place, among int, err error) error {
	if among > 1 {
		err = fmt.Errorf("%w (in this row or one of the %d sent with it)", err, among-1)
	}
	return w.job.errorAt(at, fmt.Errorf("the database refused the row, so nothing was loaded: %w", err))
}
