package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/database/target"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// job is one load.
type job struct {
	Options
	db    database.URL
	name  string
	spill *spill.Dir

	source blocks.Source
	input  input
	// spools holds the bytes of the pipes that are read twice, by their index among the inputs.
	inputs *blocks.List
	spools map[int]*spool

	// conn holds the lock on the table's name, and is the first to write.
	conn   target.Conn
	traits target.Traits
	// existed says that the table was there. If not, design is its shape, and staging the name under which it may be filled.
	existed bool
	design  target.Design
	staging string
	// table is the one being filled. Each field of the input goes to its entry in fields, unless that is nil.
	table  *target.Table
	fields []*column.Column
	// points holds the decimal mark of each field whose type was inferred.
	points map[int]byte
	// columns is fields without the gaps, and key holds the primary key's positions in it, if all are there.
	columns []*column.Column
	key     []int

	insert  insertPlan
	index   indexPlan
	sent    atomic.Int64
	notices []option.Message
}

func (j *job) run(ctx context.Context, insert insertMethod, index indexMethod) (err error) {
	if j.conn, err = connect.Target(ctx, j.db); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	stopWatching := j.watchLocks(ctx)
	if err = j.prepare(ctx, insert, index); err == nil {
		err = j.index.fill(ctx)
	}
	if err == nil {
		err = j.commit(ctx)
	}
	stopWatching()
	j.conn.Close()
	if err != nil && ctx.Err() != nil && !errors.Is(err, ErrInDoubt) {
		err = ctx.Err()
	}
	if err != nil && j.staging != "" {
		j.dropStaging(ctx)
		return stagingError{err, j.staging, j.name}
	}
	return err
}

// prepare chooses the strategy's plans, and leaves a table that is ready for the rows.
func (j *job) prepare(ctx context.Context, insert insertMethod, index indexMethod) (err error) {
	if j.traits, err = j.conn.Traits(ctx); err != nil {
		return fmt.Errorf("%s: %w", j.db, err)
	}
	if err := j.lockName(ctx); err != nil {
		return fmt.Errorf("%s: %w", j.db, err)
	}
	if j.table, err = j.conn.Describe(ctx, j.name); err != nil {
		return err
	}
	if j.existed = j.table != nil; j.existed {
		err = j.bindExisting()
	} else {
		err = j.designTable(ctx)
	}
	if err != nil {
		return err
	}
	if err := j.choosePlans(insert, index); err != nil {
		return err
	}
	switch {
	case !j.existed:
		return j.createTable(ctx)
	case j.Replace:
		return j.clearTable(ctx)
	}
	// Appends to one table may run side by side.
	return j.conn.Unlock(ctx, lockOf(j.name))
}

func (j *job) clearTable(ctx context.Context) error {
	if err := j.conn.Begin(ctx); err != nil {
		return j.broken(err)
	}
	if err := j.conn.Clear(ctx, j.table); err != nil {
		return fmt.Errorf("the rows of %q cannot be replaced: %w", j.name, err)
	}
	return nil
}

// commit makes the rows visible. It is not interrupted, so that its report is true.
func (j *job) commit(ctx context.Context) (err error) {
	if j.existed && j.Replace && j.sent.Load() == 0 && !j.input.hasHeader() {
		return option.Errorf("%s is empty, so %v would only delete the rows of %q; they were kept", j.input.name(), option.Name("Replace"), j.name)
	}
	// A connection that was lost earlier leaves no doubt.
	if err := j.conn.Exec(ctx, "SELECT 1"); err != nil {
		return j.broken(err)
	}
	ctx = context.WithoutCancel(ctx)
	if j.existed {
		err = j.conn.Commit(ctx)
	} else {
		err = j.conn.Publish(ctx, j.table.Name, j.name)
	}
	if _, refused := errors.AsType[*target.RefusedError](err); err != nil && !refused {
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

func (j *job) notef(format string, args ...any) {
	j.notices = append(j.notices, option.Messagef(format, args...))
}

func (j *job) result() Result {
	r := j.input.result()
	r.Rows, r.Created, r.Replaced, r.TempBytes = j.sent.Load(), !j.existed, j.existed && j.Replace, j.spill.Peak()
	if j.DateFormat != "" && !j.InferTypes && !slices.ContainsFunc(j.columns, (*column.Column).Dated) {
		j.notef("no column has a date's type, so %v changed nothing; a new table gets one from %v or %v", option.Name("DateFormat"), option.Name("InferTypes"), option.Name("Types"))
	}
	for i, c := range j.columns {
		if c.Percent {
			j.notef("the percent signs in %q were dropped, so 50%% is stored as 50", c.Name)
		}
		if r.Columns = append(r.Columns, Column{c.Name, c.Type}); !j.existed {
			r.Columns[i].Type = cmp.Or(j.design.Types[i], "text")
		}
	}
	r.Notices = append(r.Notices, j.notices...)
	return r
}
