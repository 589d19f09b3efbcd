package load

import (
	"context"
	"errors"
	"fmt"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
)

const (
	mark   = "SAVEPOINT batch"
	undo   = "ROLLBACK TO SAVEPOINT batch"
	unmark = "RELEASE SAVEPOINT batch"
)

// writer stores batches through one connection, and finds the row at fault when one is refused.
type writer struct {
	job      *job
	conn     *target.Conn
	inserter *target.Inserter
}

func (w writer) store(ctx context.Context, rows *batch.Rows) error {
	plan := w.job.plan
	// A single statement for a single row commits by itself.
	if !plan.commitEach || plan.batchRows > 1 {
		if err := w.conn.Begin(ctx); err != nil {
			return w.job.broken(err)
		}
	}
	marked := rows.Len() > 1 && !plan.namesRows
	if err := w.send(ctx, rows, marked); err != nil {
		return w.blame(ctx, rows, err, marked)
	}
	if plan.commitEach {
		return w.job.broken(w.conn.Commit(ctx))
	}
	return nil
}

// send sends rows. If marked, they go under a savepoint, which a failure leaves standing.
func (w writer) send(ctx context.Context, rows *batch.Rows, marked bool) error {
	if !marked {
		return w.job.plan.send(ctx, w.inserter, rows)
	}
	if err := w.conn.Exec(ctx, mark); err != nil {
		return err
	}
	if err := w.job.plan.send(ctx, w.inserter, rows); err != nil {
		return err
	}
	return w.conn.Exec(ctx, unmark)
}

// blame turns a batch's failure into an error that names the input's line.
func (w writer) blame(ctx context.Context, rows *batch.Rows, err error, marked bool) error {
	if !w.conn.RowFault(err) {
		return w.job.broken(err)
	}
	if named, ok := errors.AsType[*target.RowError](err); ok {
		return w.refused(named.Line, err)
	}
	if rows.Len() == 1 {
		return w.refused(rows.Lines[0], err)
	}
	// Databases seldom say which row it was. Undo the batch and send its halves: the one that fails holds the row.
	if marked && w.conn.Exec(ctx, undo, unmark) == nil {
		middle := rows.Len() / 2
		for _, half := range []*batch.Rows{rows.Slice(0, middle), rows.Slice(middle, rows.Len())} {
			if err := w.send(ctx, half, true); err != nil {
				return w.blame(ctx, half, err, true)
			}
		}
	}
	return w.refused(rows.Lines[0], fmt.Errorf("%w (in this row or one of the %d sent with it)", err, rows.Len()-1))
}

func (w writer) refused(line int64, err error) error {
	return &blocks.LineError{Input: w.job.source, Line: line, Err: fmt.Errorf("the database refused the row, so nothing was loaded: %w", err)}
}
