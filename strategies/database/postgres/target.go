package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

// targetConn leaves nothing in its session beyond a transaction, so a pooler may hand each to another server process.
type targetConn struct {
	url  database.URL
	conn *pgconn.PgConn
	// lockHolder keeps the lock's transaction open while a staging table is filled.
	lockHolder *pgconn.PgConn
	// backend is the id of the server process that runs the transaction.
	backend atomic.Uint32
	// asked is since when the connection has been without a server process that it needs, or nil.
	asked atomic.Pointer[time.Time]
	// parsed is the text of the unnamed statement, which lasts until any other is sent.
	parsed string
	// created is the table that this transaction made.
	created string
	values  [][]byte
}

// OpenTarget connects for a load.
func OpenTarget(ctx context.Context, u database.URL) (target.Conn, error) {
	conn, err := Connect(ctx, u)
	if err != nil {
		return nil, err
	}
	c := &targetConn{url: u, conn: conn.PgConn()}
	c.asked.Store(new(time.Now()))
	return c, nil
}

func (c *targetConn) Close() {
	for _, conn := range []*pgconn.PgConn{c.conn, c.lockHolder} {
		if conn != nil {
			_ = conn.Close(context.Background())
			<-conn.CleanupDone() // An interrupted statement is cancelled in the background.
		}
	}
}

func (c *targetConn) Traits(ctx context.Context) (target.Traits, error) {
	about, err := c.query(ctx, "SELECT current_setting('wal_level'), pg_backend_pid()")
	if err != nil {
		return target.Traits{}, err
	}
	// A pooler gives its clients ids of its own, and may have no second connection to spare.
	pooled := about[0][1] != fmt.Sprint(c.conn.PID())
	return target.Traits{
		TransactionalDDL: true,
		// Whatever reads a logical log would get the rows under the staging name.
		AvoidStaging:    pooled || about[0][0] == "logical",
		NoNUL:           true,
		MaxPlaceholders: 65535,
		MaxKey:          2600, // An entry of an index holds 2,704 bytes.
		Types:           column.Types{Timestamp: "timestamp", FineTimestamp: "timestamp", ZonedTimestamp: "timestamptz", DecimalDigits: 38},
	}, nil
}

func (c *targetConn) Exec(ctx context.Context, statement string) error {
	_, err := c.query(ctx, statement)
	return err
}

// query returns rows as text, with NULL as the empty string. Without args, several statements may precede the query.
func (c *targetConn) query(ctx context.Context, query string, args ...string) ([][]string, error) {
	c.parsed = ""
	var result *pgconn.Result
	if len(args) == 0 {
		results, err := c.conn.Exec(ctx, query).ReadAll()
		if err != nil {
			return nil, targetError(err)
		}
		result = results[len(results)-1]
	} else {
		values := make([][]byte, len(args))
		for i, arg := range args {
			values[i] = []byte(arg)
		}
		result = c.conn.ExecParams(ctx, query, values, nil, nil, nil).Read()
	}
	rows := make([][]string, len(result.Rows))
	for i, row := range result.Rows {
		for _, value := range row {
			rows[i] = append(rows[i], string(value))
		}
	}
	return rows, targetError(result.Err)
}

func (c *targetConn) inTransaction() bool { return c.conn.TxStatus() != 'I' }

func (c *targetConn) Begin(ctx context.Context) error { return c.begin(ctx, "BEGIN") }

func (c *targetConn) begin(ctx context.Context, statement string) error {
	if c.inTransaction() {
		return nil
	}
	c.asked.Store(new(time.Now()))
	defer c.asked.Store(nil)
	rows, err := c.query(ctx, statement+"; SELECT pg_backend_pid()")
	if err == nil {
		id, _ := strconv.ParseUint(rows[0][0], 10, 32)
		c.backend.Store(uint32(id))
	}
	return err
}

func (c *targetConn) Commit(ctx context.Context) error {
	if c.created = ""; !c.inTransaction() {
		return nil
	}
	return c.Exec(ctx, "COMMIT")
}

func (c *targetConn) TryLock(ctx context.Context, name string) (bool, error) {
	// At this level, later statements see what the lock's last holder committed.
	if err := c.begin(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED"); err != nil {
		return false, err
	}
	rows, err := c.query(ctx, "SELECT pg_try_advisory_xact_lock(('x' || $1::text)::bit(64)::bigint)", name)
	if err != nil || rows[0][0] == "t" {
		return err == nil, err
	}
	return false, c.Commit(ctx)
}

func (c *targetConn) Unlock(ctx context.Context, _ string) error { return c.Commit(ctx) }

func (c *targetConn) Blocker(ctx context.Context) string {
	const prompt = time.Second / 2
	if asked := c.asked.Load(); asked != nil && time.Since(*asked) > prompt {
		return "the server to answer; behind a pooler, all of its connections may be busy"
	}
	ctx, cancel := context.WithTimeout(ctx, 10*prompt)
	defer cancel()
	conn, err := Connect(ctx, c.url)
	if err != nil {
		return ""
	}
	defer conn.Close(ctx)
	var blocker string
	_ = conn.QueryRow(ctx, `SELECT format('a lock on %s, held by process %s of the user %s',
			coalesce('the table ' || relation::regclass, 'a row that is not yet committed'), holder.pid, holder.usename)
		FROM pg_locks wanted JOIN pg_stat_activity holder ON holder.pid = ANY (pg_blocking_pids(wanted.pid))
		WHERE wanted.pid = $1 AND NOT granted`, c.backend.Load()).Scan(&blocker) // No row means no wait.
	return blocker
}

func (c *targetConn) Insert(ctx context.Context, _ *target.Table, statement string, rows *batch.Rows, reuse bool) (int64, error) {
	defer func() { clear(c.values) }()
	c.values = c.values[:0]
	for i := range rows.Values() {
		value, present := rows.Value(i)
		if present && value == nil {
			value = []byte{}
		} else if !present {
			value = nil
		}
		c.values = append(c.values, value)
	}
	if !reuse || !c.inTransaction() {
		c.parsed = ""
		return targetResult(c.conn.ExecParams(ctx, statement, c.values, nil, nil, nil).Close())
	}
	if c.parsed != statement {
		if _, err := c.conn.Prepare(ctx, "", statement, nil); err != nil {
			return 0, targetError(err)
		}
		c.parsed = statement
	}
	return targetResult(c.conn.ExecPrepared(ctx, "", c.values, nil, nil).Close())
}

func (c *targetConn) Bulk(ctx context.Context, into *target.Table, columns []string, text io.Reader) (int64, error) {
	c.parsed = ""
	statement := "COPY " + database.Postgres.Quote(into.Name) + " (" + database.Postgres.QuoteList(columns) + ") FROM STDIN"
	if into.Name == c.created && into.BulkNamesRows {
		// Frozen rows need not be written again by the first reader, which may be the index build.
		statement += " (FREEZE)"
	}
	stored, err := targetResult(c.conn.CopyFrom(ctx, text, statement))
	if refusal, ok := errors.AsType[*target.RefusedError](err); ok && refusal.BadRow {
		// The context reads "COPY t, line 3", with the word in the server's language.
		answer, _ := errors.AsType[*pgconn.PgError](err)
		_, place, _ := strings.Cut(answer.Where, "COPY "+into.Name+", ")
		_, _ = fmt.Sscanf(place, "%s %d", new(string), &refusal.Row)
	}
	return stored, err
}

func targetResult(tag pgconn.CommandTag, err error) (int64, error) {
	return tag.RowsAffected(), targetError(err)
}

// targetError turns the server's refusal of a statement into a [*target.RefusedError].
func targetError(err error) error {
	answer, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || answer.SeverityUnlocalized != "ERROR" {
		return err
	}
	return &target.RefusedError{
		Message: strings.TrimSuffix(fmt.Sprintf("%.300s: %.300s", answer.Message, strings.TrimSuffix(answer.Detail, ".")), ": "),
		// The classes are bad data, constraints, check options, size limits and RAISE in a trigger.
		BadRow: slices.Contains([]string{"22", "23", "44", "54", "P0"}, answer.Code[:2]),
		Err:    err,
	}
}
