package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// snapshotConn keeps all of its state in one transaction, and so works through a pooler.
type snapshotConn struct {
	ctx      context.Context
	url      database.URL
	observer snapshot.Observer
	conn     *pgconn.PgConn
	// pid is the server's process. A pooler makes up the one that the protocol gives.
	pid string

	// locked is the statement that Lock was given, and checked the relations that it found unchanged.
	locked  snapshotStatement
	checked map[string]bool
}

// snapshotStatement is SQL with its arguments as text.
type snapshotStatement struct {
	sql    string
	params [][]byte
}

func newSnapshotStatement(query string, args ...any) snapshotStatement {
	params := make([][]byte, len(args))
	for i, arg := range args {
		params[i] = fmt.Append([]byte{}, arg)
	}
	return snapshotStatement{query, params}
}

const (
	snapshotBegin    = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
	snapshotSettings = "SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3;"
)

// OpenSnapshot begins a read-only transaction.
func OpenSnapshot(ctx context.Context, u database.URL, observer snapshot.Observer) (snapshot.Conn, error) {
	c, err := beginSnapshot(ctx, u, "")
	if err != nil {
		return nil, err
	}
	c.observer = observer
	return c, nil
}

// beginSnapshot runs the statements in first before anything has taken a snapshot.
func beginSnapshot(ctx context.Context, u database.URL, first string) (*snapshotConn, error) {
	conn, err := Connect(ctx, u)
	if err != nil {
		return nil, err
	}
	c := &snapshotConn{ctx: ctx, url: u, conn: conn.PgConn()}
	results, err := c.conn.Exec(ctx, snapshotBegin+first+snapshotSettings+"SELECT pg_backend_pid()").ReadAll()
	if err != nil {
		c.Close()
		return nil, err
	}
	c.pid = string(results[len(results)-1].Rows[0][0])
	return c, nil
}

// Share gives up after a short wait, which could otherwise last for ever. A pooler may have no
// connection to spare, and a new lock queues behind any ALTER TABLE that is waiting for ours.
func (c *snapshotConn) Share(ctx context.Context) (snapshot.Conn, error) {
	const patience = 3 * time.Second
	id, err := c.rows("SELECT pg_export_snapshot()")
	if err != nil {
		return nil, err
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	other, err := beginSnapshot(brief, c.url, "SET TRANSACTION SNAPSHOT '"+id[0][0]+"';")
	if err != nil {
		return nil, err
	}
	if err := other.plan(c.locked); err != nil {
		other.Close()
		return nil, err
	}
	other.ctx = ctx
	return other, nil
}

func (c *snapshotConn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), snapshot.CloseWait)
	defer cancel()
	if c.conn.IsBusy() {
		_ = c.conn.CancelRequest(ctx)
	}
	_ = c.conn.Close(ctx)
	// After an interrupted read, the driver cancels the query in the background.
	select {
	case <-c.conn.CleanupDone():
	case <-ctx.Done():
	}
}

func (c *snapshotConn) exec(statements string) error { return c.conn.Exec(c.ctx, statements).Close() }

// rows returns a short result as text.
func (c *snapshotConn) rows(query string, args ...any) (rows [][]string, err error) {
	result := c.conn.ExecParams(c.ctx, query, newSnapshotStatement(query, args...).params, nil, nil, nil).Read()
	for _, values := range result.Rows {
		row := make([]string, len(values))
		for i, value := range values {
			row[i] = string(value)
		}
		rows = append(rows, row)
	}
	return rows, result.Err
}

// try ignores a failure of do, and leaves the transaction usable.
func (c *snapshotConn) try(do func() error) error {
	if err := c.exec("SAVEPOINT attempt"); err != nil {
		return err
	}
	if do() != nil {
		return c.exec("ROLLBACK TO attempt; RELEASE attempt")
	}
	return c.exec("RELEASE attempt")
}

func (c *snapshotConn) Query(query string, args []any, emit func(*snapshot.Batch) error) error {
	stopWatching := c.watch()
	defer stopWatching()
	columns, err := c.describe(query)
	if err != nil {
		return err
	}
	formats := make([]int16, len(columns.decoders))
	for i, decoder := range columns.decoders {
		if decoder.binary {
			formats[i] = pgtype.BinaryFormatCode
		}
	}

	// With no row limit in the request, the server streams the result as COPY would.
	result := c.conn.ExecParams(c.ctx, query, newSnapshotStatement(query, args...).params, nil, nil, formats)
	stopWatching()
	return snapshot.Fill(columns.public, emit, func(b *snapshot.Batch) (bool, error) {
		if !result.NextRow() {
			return false, c.finish(result)
		}
		for i, value := range result.Values() {
			if err := columns.decoders[i].add(b, value); err != nil {
				return false, err
			}
		}
		return true, nil
	})
}

// finish ends a query, and fails if it wrote or tried to.
func (c *snapshotConn) finish(result *pgconn.ResultReader) error {
	if _, err := result.Close(); err != nil {
		return explainSnapshotError(err)
	}
	// A few writes get past a read-only transaction, such as EXPLAIN ANALYZE CREATE TABLE. They give it an ID.
	id, err := c.rows("SELECT 1 WHERE txid_current_if_assigned() IS NOT NULL")
	if len(id) > 0 {
		return snapshot.ErrWrites
	}
	if err == nil && c.checked != nil {
		// A function locks its tables only when it runs.
		err = c.checkLocked()
		c.checked = nil
	}
	return err
}

func explainSnapshotError(err error) error {
	const (
		readOnlyTransaction                                              = "25006"
		invalidText, outOfRange, invalidTime, timeOutOfRange, noOperator = "22P02", "22003", "22007", "22008", "42883"
	)
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	switch failure.Code {
	case readOnlyTransaction:
		return fmt.Errorf("%w (%s)", snapshot.ErrWrites, failure.Message)
	case invalidText, outOfRange, invalidTime, timeOutOfRange, noOperator:
		return fmt.Errorf("%w%.0w", err, snapshot.ErrMismatch) // which adds no text
	default:
		return err
	}
}

func (c *snapshotConn) Compare(column snapshot.Column, operator string, placeholders ...string) string {
	value := column.SQL(database.Postgres)
	if operator == "LIKE" {
		return snapshot.Condition(value+"::text", "ILIKE", placeholders)
	}
	if column.Kind == snapshot.Instant {
		for i := range placeholders {
			placeholders[i] += "::timestamp AT TIME ZONE 'UTC'"
		}
	}
	return snapshot.Condition(value, operator, placeholders)
}
