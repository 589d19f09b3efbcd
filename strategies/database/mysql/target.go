package mysql

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

// targetConn is one pinned connection of a pool.
type targetConn struct {
	pool          *sql.DB
	conn          *sql.Conn
	id, user      string
	mariaDB       bool
	inTransaction bool
	// created is the table that this connection made.
	created string
	// prepared is the statement that is kept for reuse, and preparedText its SQL.
	prepared     *sql.Stmt
	preparedText string
	args         []any
}

// targetSession makes the session report whatever it cannot store as given, keeps an id of 0
// and an empty string what they are, and lets no query of the catalog be cut short.
const targetSession = `SET SESSION autocommit = 1, sql_notes = 1, sql_select_limit = 18446744073709551615, sql_mode = CONCAT_WS(',',
	NULLIF(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', 'STRICT_ALL_TABLES'), ''), 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION')`

// OpenTarget connects for a load.
func OpenTarget(ctx context.Context, u database.URL) (target.Conn, error) {
	pool, err := Open(u)
	if err != nil {
		return nil, err
	}
	c := &targetConn{pool: pool}
	var version string
	if c.conn, err = pool.Conn(ctx); err != nil {
		_ = pool.Close()
		return nil, u.ConnectError(err)
	}
	if err = c.conn.QueryRowContext(ctx, "SELECT CONNECTION_ID(), CURRENT_USER(), VERSION()").Scan(&c.id, &c.user, &version); err == nil {
		err = c.Exec(ctx, targetSession)
	}
	if err != nil {
		c.Close()
		return nil, u.ConnectError(err)
	}
	c.mariaDB = strings.Contains(version, "MariaDB")
	return c, nil
}

func (c *targetConn) Close() {
	_ = c.conn.Close()
	_ = c.pool.Close()
}

func (c *targetConn) Traits(ctx context.Context) (target.Traits, error) {
	traits := target.Traits{
		Clustered:       true,
		MaxPlaceholders: 65535,
		Types:           column.Types{Timestamp: "datetime", FineTimestamp: "datetime(6)", DecimalDigits: 38},
	}
	var localInfile bool
	err := c.conn.QueryRowContext(ctx, "SELECT @@max_allowed_packet, @@local_infile").Scan(&traits.MaxStatement, &localInfile)
	if !localInfile {
		traits.NoBulk = "the server's local_infile is off"
	}
	return traits, targetError(err)
}

func (c *targetConn) Exec(ctx context.Context, statement string) error {
	_, err := c.conn.ExecContext(ctx, statement)
	return targetError(err)
}

// query returns rows as text, with NULL as the empty string.
func (c *targetConn) query(ctx context.Context, query string, args ...any) ([][]string, error) {
	rows, err := c.conn.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, targetError(err)
	}
	defer rows.Close()
	names, _ := rows.Columns()
	cells, into := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range into {
		into[i] = &cells[i]
	}
	var found [][]string
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		found = append(found, row)
	}
	return found, targetError(rows.Err())
}

func (c *targetConn) Begin(ctx context.Context) error {
	if c.inTransaction {
		return nil
	}
	c.inTransaction = true
	return c.Exec(ctx, "START TRANSACTION")
}

func (c *targetConn) Commit(ctx context.Context) error {
	if !c.inTransaction {
		return nil
	}
	c.inTransaction = false
	return c.Exec(ctx, "COMMIT")
}

// targetLock spells a lock's name. Locks are shared by all of a server's databases.
const targetLock = "CONCAT('bulkbench ', CRC32(DATABASE()), ' ', ?)"

func (c *targetConn) TryLock(ctx context.Context, name string) (bool, error) {
	rows, err := c.query(ctx, "SELECT GET_LOCK("+targetLock+", 0)", name)
	return err == nil && rows[0][0] == "1", err
}

func (c *targetConn) Unlock(ctx context.Context, name string) error {
	_, err := c.query(ctx, "DO RELEASE_LOCK("+targetLock+")", name)
	return err
}

func (c *targetConn) Blocker(ctx context.Context) string {
	var state, statement string
	var seconds int
	err := c.pool.QueryRowContext(ctx, "SELECT state, LEFT(info, 20), time FROM information_schema.processlist WHERE id = ? AND info IS NOT NULL", c.id).
		Scan(&state, &statement, &seconds)
	lock, waiting := strings.CutPrefix(state, "Waiting for ")
	switch {
	case err != nil:
		return ""
	case waiting && strings.HasSuffix(lock, " lock"):
		return "a " + lock + " that another connection holds"
	// Only a user with the PROCESS right can see a wait for a row, but a batch seldom takes this long otherwise.
	case seconds >= 2 && !strings.HasPrefix(statement, "ALTER"):
		return "the server, where another transaction may hold a lock on rows of the table"
	}
	return ""
}

func (c *targetConn) Insert(ctx context.Context, into *target.Table, statement string, rows *batch.Rows, reuse bool) (int64, error) {
	if reuse && c.preparedText != statement {
		prepared, err := c.conn.PrepareContext(ctx, statement)
		if err != nil {
			return 0, targetError(err)
		}
		c.prepared, c.preparedText = prepared, statement
	}
	// The arguments are cut from one string.
	defer func() { clear(c.args) }()
	text := string(rows.Text())
	c.args = c.args[:0]
	for i := range rows.Values() {
		var arg any
		if value, present := rows.Value(i); present {
			arg, text = text[:len(value)], text[len(value):]
		}
		c.args = append(c.args, arg)
	}
	var result sql.Result
	var err error
	if reuse {
		result, err = c.prepared.ExecContext(ctx, c.args...)
	} else {
		result, err = c.conn.ExecContext(ctx, statement, c.args...)
	}
	return c.stored(ctx, result, err, !into.NeverWarns)
}

func (c *targetConn) Bulk(ctx context.Context, into *target.Table, columns []string, text io.Reader) (int64, error) {
	charset := "utf8mb4"
	if into.AllUTF8 {
		// The server then looks for the separators without decoding each character.
		charset = "binary"
	}
	name := rand.Text()
	driver.RegisterReaderHandler(name, func() io.Reader { return text })
	defer driver.DeregisterReaderHandler(name)
	// Hex literals mean the same with and without NO_BACKSLASH_ESCAPES.
	result, err := c.conn.ExecContext(ctx, "LOAD DATA LOCAL INFILE 'Reader::"+name+"' INTO TABLE "+database.MySQL.Quote(into.Name)+" CHARACTER SET "+charset+
		" FIELDS TERMINATED BY X'09' ENCLOSED BY '' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' ("+database.MySQL.QuoteList(columns)+")")
	return c.stored(ctx, result, err, true)
}

func (c *targetConn) stored(ctx context.Context, result sql.Result, err error, mayWarn bool) (int64, error) {
	if err == nil && mayWarn {
		err = c.warnings(ctx)
	}
	if err != nil {
		return 0, targetError(err)
	}
	return result.RowsAffected()
}

// warnings matters most after LOAD DATA LOCAL, which turns every bad value and duplicate key into one.
func (c *targetConn) warnings(ctx context.Context) error {
	// The list holds max_error_count warnings, which may be none, and which an ordinary user cannot raise.
	var count int
	if err := c.conn.QueryRowContext(ctx, "SHOW COUNT(*) WARNINGS").Scan(&count); err != nil || count == 0 {
		return err
	}
	const unsafeForBinaryLog = 1592
	rows, err := c.query(ctx, "SHOW WARNINGS")
	for _, row := range rows {
		if code, _ := strconv.ParseUint(row[1], 10, 16); code != unsafeForBinaryLog {
			return &driver.MySQLError{Number: uint16(code), Message: row[2]}
		}
	}
	if err == nil && count > len(rows) {
		return &driver.MySQLError{Message: "the server gave a warning, whose text its max_error_count hides"}
	}
	return err
}

// targetErrorNumber returns the server's number for an error, or zero.
func targetErrorNumber(err error) uint16 {
	if answer, ok := errors.AsType[*driver.MySQLError](err); ok {
		return answer.Number
	}
	return 0
}

// targetError turns the server's refusal of a statement into a [*target.RefusedError].
func targetError(err error) error {
	if errors.Is(err, driver.ErrPktTooLarge) {
		return &target.RefusedError{Message: err.Error(), BadRow: true, Err: err}
	}
	answer, ok := errors.AsType[*driver.MySQLError](err)
	if !ok {
		return err
	}
	class := string(answer.SQLState[:2])
	if class == "08" || class == "70" { // The connection is closing, or was killed.
		return err
	}
	// Bad values come in many classes, so this lists the others, which start with deadlocks and rights.
	const diskFull, tableFull, lockTimeout, readOnly, noDefault = 1021, 1114, 1205, 1290, 1364
	place := regexp.MustCompile(` at row \d+$`).FindString(answer.Message)
	row, _ := strconv.ParseInt(strings.TrimPrefix(place, " at row "), 10, 64)
	return &target.RefusedError{
		Message: strings.TrimSuffix(answer.Message, place),
		Row:     row,
		BadRow:  class != "40" && class != "42" && !slices.Contains([]uint16{diskFull, tableFull, lockTimeout, readOnly, noDefault}, answer.Number),
		Err:     err,
	}
}
