package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
)

// cleanupLimit bounds the dropping of a staging table after a failure. The next load drops it otherwise.
const cleanupLimit = 15 * time.Second

// job is one load.
type job struct {
	Options
	db           database.URL
	name, source string
	input        input
	spill        *spill.Dir

	// conn holds the claim on the table's name, and is the first to write.
	conn *target.Conn
	// staging is the name under which a new table is filled, and design its shape.
	staging string
	design  target.Design
	// table is the one being filled. Each field of the input goes to its entry in fields, unless that is nil.
	table  *target.Table
	fields []*column.Column
	// columns is fields without the gaps, and key holds the primary key's positions in it, if all are there.
	columns []*column.Column
	key     []int

	plan insertPlan
	sent atomic.Int64
}

func (j *job) appending() bool { return j.staging == "" }

func (j *job) run(ctx context.Context, choice axis.Choice) (err error) {
	if j.conn, err = target.Connect(ctx, j.db); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	err = j.load(ctx, insertAxis.Pick(choice), indexAxis.Pick(choice))
	j.conn.Close()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil && !errors.Is(err, ErrInDoubt) {
		err = ctx.Err()
	}
	if !j.appending() {
		j.dropStaging(ctx)
	}
	return target.Explain(err, j.staging, j.name)
}

func (j *job) load(ctx context.Context, insert insertMethod, index indexMethod) (err error) {
	if err := j.conn.Claim(ctx, j.name); err != nil {
		return fmt.Errorf("%s: %w", j.db, err)
	}
	if err := j.conn.Sweep(ctx); err != nil {
		return err
	}
	if j.table, err = j.conn.Describe(ctx, j.name); err != nil {
		return err
	}
	if j.table != nil {
		err = j.bindExisting(ctx)
	} else {
		j.staging = target.StagingName(j.name)
		err = j.designTable(ctx)
	}
	if err != nil {
		return err
	}
	// The index method comes first, since it says whether a new table starts out with its key.
	fill, err := index(ctx, j)
	if err != nil {
		return err
	}
	if err := j.choose(insert); err != nil {
		return err
	}
	if err := fill(ctx); err != nil {
		return err
	}
	return j.finish(ctx)
}

// finish makes the rows visible. The commit is not interrupted, so that its report is true.
func (j *job) finish(ctx context.Context) (err error) {
	// A connection that was lost earlier leaves no doubt.
	if err := j.conn.Exec(ctx, "SELECT 1"); err != nil {
		return j.broken(err)
	}
	ctx = context.WithoutCancel(ctx)
	if j.appending() {
		err = j.conn.Commit(ctx)
	} else {
		err = j.conn.Publish(ctx, j.staging, j.name)
	}
	if err != nil && j.db.Dialect != database.SQLite && !target.Answered(err) {
		return fmt.Errorf("%w: %w", ErrInDoubt, err)
	}
	return j.broken(err)
}

// broken describes a failure that is no row's fault, if err is one.
func (j *job) broken(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing to %s failed, so nothing was loaded: %w", j.db, err)
}

// dropStaging uses a new connection, since the old one may be broken. A SQLite
// file that the load made stays, empty: another program may have opened it by now.
func (j *job) dropStaging(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer cancel()
	if conn, err := target.Connect(ctx, j.db); err == nil {
		_ = conn.Drop(ctx, j.staging)
		conn.Close()
	}
}

// refuse reports a strategy that cannot serve this load.
func refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s; leave out --strategy", axis.ErrUnavailable, fmt.Sprintf(format, args...))
}
