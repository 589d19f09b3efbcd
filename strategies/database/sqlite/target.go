package sqlite

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	lib "modernc.org/sqlite/lib"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

// targetConn has one lock for all purposes, which is that of a transaction on the whole file.
type targetConn struct {
	conn *Conn
	// unlocked says that a statement is running outside a transaction, and so may be waiting for the file.
	unlocked atomic.Bool
	// prepared is the statement that is kept for reuse, and preparedText its SQL.
	prepared     *Stmt
	preparedText string
	// unwritten counts the bytes inserted since the last writeback, which would be wasted if rows are scattered.
	unwritten int
	scattered bool
}

// OpenTarget opens a file for a load, and creates it if it is missing.
func OpenTarget(ctx context.Context, u database.URL) (target.Conn, error) {
	conn, err := Connect(ctx, u, Create)
	if err != nil {
		return nil, err
	}
	// These last as long as the connection. The legacy renaming does not trip over a view that awaits
	// the new table. On macOS, a plain fsync leaves the commit in the drive's cache.
	for _, pragma := range []string{"foreign_keys = ON", "legacy_alter_table = ON", "fullfsync = ON"} {
		if err := conn.Exec("PRAGMA " + pragma); err != nil {
			conn.Close()
			return nil, u.ConnectError(err)
		}
	}
	return &targetConn{conn: conn}, nil
}

func (c *targetConn) Close() { c.conn.Close() }

func (*targetConn) Traits(context.Context) (target.Traits, error) {
	return target.Traits{
		Embedded: true, TransactionalDDL: true, Clustered: true, NoBulk: "SQLite has none", MaxPlaceholders: 32766,
		// A decimal is kept as a float64, and a time as text.
		Types: column.Types{Timestamp: "datetime", FineTimestamp: "datetime", ZonedTimestamp: "datetime", DecimalDigits: 15},
	}, nil
}

func (c *targetConn) GrowCache(ctx context.Context) error {
	c.scattered = true
	return c.Exec(ctx, "PRAGMA cache_size = -49152")
}

func (c *targetConn) Exec(ctx context.Context, statement string) error {
	_, err := c.query(ctx, statement)
	return err
}

// query returns rows as text, with NULL as the empty string.
func (c *targetConn) query(ctx context.Context, query string, args ...string) ([][]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.unlocked.Store(!c.inTransaction())
	defer c.unlocked.Store(false)
	stmt, err := c.conn.Prepare(query)
	if err != nil {
		return nil, targetError(err)
	}
	defer stmt.Close()
	for i, arg := range args {
		if err := stmt.BindText(i+1, arg); err != nil {
			return nil, err
		}
	}
	for found := [][]string(nil); ; {
		if more, err := stmt.Step(); !more {
			return found, targetError(err)
		}
		row := make([]string, stmt.Columns())
		for i := range row {
			row[i] = string(stmt.Value(i).Bytes())
		}
		found = append(found, row)
	}
}

func (c *targetConn) inTransaction() bool {
	return lib.Xsqlite3_get_autocommit(c.conn.tls, c.conn.db) == 0
}

func (c *targetConn) Begin(ctx context.Context) error {
	if c.inTransaction() {
		return nil
	}
	// Readers are waited for once, here, and not whenever the cache spills.
	return c.Exec(ctx, "BEGIN EXCLUSIVE")
}

func (c *targetConn) Commit(ctx context.Context) error {
	if !c.inTransaction() {
		return nil
	}
	return c.Exec(ctx, "COMMIT")
}

func (c *targetConn) TryLock(ctx context.Context, _ string) (bool, error) {
	err := c.Begin(ctx)
	return err == nil, err
}

func (*targetConn) Unlock(context.Context, string) error { return nil }

func (c *targetConn) Blocker(context.Context) string {
	if !c.unlocked.Load() {
		return ""
	}
	return "a lock that another connection holds on " + c.conn.path
}

func (c *targetConn) Insert(ctx context.Context, _ *target.Table, statement string, rows *batch.Rows, reuse bool) (_ int64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	stmt := c.prepared
	if !reuse || c.preparedText != statement {
		if stmt, err = c.conn.Prepare(statement); err != nil {
			return 0, targetError(err)
		}
		if reuse {
			c.prepared, c.preparedText = stmt, statement
		} else {
			defer stmt.Close()
		}
	}
	err = stmt.Run(rows.Text(), func(i int) (length int, present bool) {
		value, present := rows.Value(i)
		return len(value), present
	})
	const writebackBytes = 2 << 20
	if c.unwritten += len(rows.Text()); c.unwritten >= writebackBytes && !c.scattered {
		c.unwritten = 0
		c.conn.startWriteback()
	}
	return c.conn.Changes(), targetError(err)
}

// targetError turns SQLite's refusal of a statement into a [*target.RefusedError].
func targetError(err error) error {
	answer, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	badRow := slices.Contains([]int{lib.SQLITE_CONSTRAINT, lib.SQLITE_MISMATCH, lib.SQLITE_TOOBIG}, answer.Code)
	return &target.RefusedError{Message: answer.Message, BadRow: badRow, Err: err}
}
