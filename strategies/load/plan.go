package load

import (
	"cmp"
	"context"
	"runtime"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// An insertMethod is a value of the insert axis.
type insertMethod func(j *job) (insertPlan, error)

// insertPlan says how rows reach the table.
type insertPlan struct {
	// name is the axis value that has this plan.
	name string
	// send stores one batch, of at most batchRows rows.
	send      func(ctx context.Context, w *writer, rows *batch.Rows) error
	batchRows int
	// bulk says that send takes the bulk path.
	bulk bool
	// commitEach commits after every batch, which only a staging table can bear.
	commitEach bool
	// connections is how many may write at once. More than one needs commitEach.
	connections int
}

// An indexMethod is a value of the index axis.
type indexMethod func(j *job) (indexPlan, error)

// indexPlan says in what order the rows and the primary key's index are made.
type indexPlan struct {
	// name is the axis value that has this plan.
	name string
	// keyLast creates a new table without its key.
	keyLast bool
	fill    func(ctx context.Context) error
}

// A full batch keeps a server busy for a thousand round trips, and a few of them fit in the processor's cache.
const (
	fullBatchRows  = 1<<16 - 1
	fullBatchBytes = 2 << 20
)

func (j *job) choosePlans(insert insertMethod, index indexMethod) (err error) {
	if j.index, err = index(j); err != nil {
		return err
	}
	if j.insert, err = insert(j); err != nil {
		return err
	}
	if j.insert.commitEach && j.existed {
		return refuse("this way of inserting commits as it goes, and a load into the existing table %q must be one transaction", j.name)
	}
	j.insert.connections = max(j.insert.connections, 1)
	return nil
}

// refuse reports a strategy that cannot serve this load.
func refuse(format string, args ...any) error {
	return option.Errorf("%w: %v; leave out %v", axis.ErrUnavailable, option.Messagef(format, args...), option.Name("Strategy"))
}

// poolSize returns how many connections a strategy with several may use.
func (j *job) poolSize() int {
	if j.traits.Embedded {
		return 1
	}
	return min(cmp.Or(j.Workers, min(runtime.GOMAXPROCS(0), 8)), MaxConnections)
}

// noBulk says why the bulk path is closed, if it is.
func (j *job) noBulk() string {
	if j.existed {
		return cmp.Or(j.traits.NoBulk, j.table.NoBulk)
	}
	return j.traits.NoBulk
}

// keyed reports whether the input holds the table's primary key.
func (j *job) keyed() bool { return j.key != nil || j.design.Key != nil }

// statementRows returns how many rows go in one INSERT, if the user has no wish.
func (j *job) statementRows(usual int) int {
	return max(min(cmp.Or(j.BatchSize, usual), j.traits.MaxPlaceholders/j.width()), 1)
}

// width is the number of values in a row, or one for an input with no columns at all.
func (j *job) width() int { return max(len(j.columns), len(j.design.Columns), 1) }

func (j *job) limits() batch.Limits {
	limits := batch.Limits{Rows: j.insert.batchRows, Bytes: fullBatchBytes, RampUp: j.insert.batchRows > fullBatchRows/2}
	if j.insert.bulk {
		limits.Round = j.table.BulkRows
	}
	if most := j.traits.MaxStatement; most > 0 {
		limits.Bytes = min(limits.Bytes, most/4)
	}
	return limits
}
