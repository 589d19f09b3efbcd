package load

import (
	"cmp"
	"context"
	"runtime"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
)

// An insertMethod is a value of the insert axis.
type insertMethod func(j *job) (insertPlan, error)

// insertPlan says how rows reach the table.
type insertPlan struct {
	// send stores one batch, of at most batchRows rows.
	send      func(ctx context.Context, to *target.Inserter, rows *batch.Rows) error
	batchRows int
	// commitEach commits after every batch, which only a staging table can bear.
	commitEach bool
	// connections is how many may write at once. More than one needs commitEach.
	connections int
	// namesRows says that the database's refusals name their row, so that no savepoint is needed to find it.
	namesRows bool
}

// An indexMethod is a value of the index axis. It stages a new table, and returns the function that fills the table.
type indexMethod func(ctx context.Context, j *job) (fill func(context.Context) error, err error)

// A full batch keeps a server busy for a thousand round trips, and a few of them fit in the processor's cache.
const (
	fullBatchRows  = 1<<16 - 1
	fullBatchBytes = 2 << 20
)

// choose settles how rows are sent.
func (j *job) choose(insert insertMethod) (err error) {
	if j.plan, err = insert(j); err != nil {
		return err
	}
	if j.plan.commitEach && j.appending() {
		return refuse("this way of inserting commits as it goes, and an append to the existing table %q must be one transaction", j.name)
	}
	j.plan.connections = max(j.plan.connections, 1)
	return nil
}

// pool returns how many connections a strategy with several may use. SQLite has one writer at a time.
func (j *job) pool() int {
	if j.db.Dialect == database.SQLite {
		return 1
	}
	return min(cmp.Or(j.Workers, min(runtime.GOMAXPROCS(0), 8)), MaxConnections)
}

// statementRows returns how many rows go in one INSERT, if the user has no wish.
func (j *job) statementRows(usual int) int {
	return min(cmp.Or(j.BatchSize, max(usual, 1)), j.conn.MaxRows(j.width()))
}

// width is the number of values in a row, or one for an input with no columns at all.
func (j *job) width() int { return max(len(j.columns), 1) }

func (j *job) limits() batch.Limits {
	limits := batch.Limits{Rows: j.plan.batchRows, Bytes: fullBatchBytes}
	if most := j.table.MaxStatement; most > 0 {
		limits.Bytes = min(limits.Bytes, most/4)
	}
	return limits
}
