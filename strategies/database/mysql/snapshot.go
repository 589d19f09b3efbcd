package mysql

import (
	"bufio"
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
)

// snapshotConn cannot share its snapshot: the server offers no way but a lock that stops writers.
type snapshotConn struct {
	ctx      context.Context
	url      database.URL
	observer snapshot.Observer
	conn     driver.Conn
	config   *mysqldriver.Config // the one in use by conn
	id       string
	// localTimes says that the session spells a TIMESTAMP in another zone than UTC.
	localTimes bool
	running    bool
}

// OpenSnapshot begins a read-only transaction.
func OpenSnapshot(ctx context.Context, u database.URL, observer snapshot.Observer) (snapshot.Conn, error) {
	c, err := connectSnapshot(ctx, u)
	if err != nil {
		return nil, err
	}
	c.observer = observer
	if err := c.begin(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func connectSnapshot(ctx context.Context, u database.URL) (*snapshotConn, error) {
	config, err := Config(u)
	if err != nil {
		return nil, err
	}
	c := &snapshotConn{ctx: ctx, url: u}
	config.ParseTime, config.ColumnsWithAlias, config.DialFunc = false, false, dialSnapshot
	_ = config.Apply(mysqldriver.BeforeConnect(func(_ context.Context, used *mysqldriver.Config) error {
		c.config = used
		return nil
	}))
	connector, err := mysqldriver.NewConnector(config)
	if err == nil {
		c.conn, err = connector.Connect(ctx)
	}
	if err != nil {
		return nil, u.ConnectError(err)
	}
	return c, nil
}

// snapshotSocket reads ahead. The driver would make a system call for every 4 KiB.
type snapshotSocket struct {
	net.Conn
	ahead *bufio.Reader
}

func dialSnapshot(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return snapshotSocket{conn, bufio.NewReaderSize(conn, 256<<10)}, nil
}

func (s snapshotSocket) Read(p []byte) (int, error) { return s.ahead.Read(p) }

func (c *snapshotConn) begin() error {
	for _, statement := range []string{
		// The server would drop a reader that pauses, and can be set to cut results short. Only MariaDB reads the comment.
		"SET SESSION net_write_timeout = 86400, sql_select_limit = 18446744073709551615 /*M! , max_error_count = 65535 */",
		"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
		"START TRANSACTION",
	} {
		if _, err := c.rows(statement); err != nil {
			return err
		}
	}
	session, err := c.rows("SELECT CONNECTION_ID(), IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)")
	if err != nil {
		return err
	}
	zone := session[0][1]
	c.id, c.localTimes = session[0][0], zone != "UTC" && zone != "+00:00"
	return nil
}

func (c *snapshotConn) Close() {
	_ = c.conn.Close()
	if c.running {
		// The server notices a closed socket only when it next has rows to send.
		ctx, cancel := context.WithTimeout(context.Background(), snapshot.CloseWait)
		defer cancel()
		c.askElsewhere(ctx, "KILL QUERY "+c.id)
	}
}

// askElsewhere runs a statement over another connection, and returns its first value, if any.
func (c *snapshotConn) askElsewhere(ctx context.Context, statement string) string {
	other, err := connectSnapshot(ctx, c.url)
	if err != nil {
		return ""
	}
	defer other.conn.Close()
	if rows, _ := other.rows(statement); len(rows) > 0 {
		return rows[0][0]
	}
	return ""
}

// watch reports a wait for a lock. The server tells an ordinary user neither its table nor its holder.
func (c *snapshotConn) watch(on string) (stop func()) {
	return c.observer.Watch(c.ctx, func(ctx context.Context) string {
		state := c.askElsewhere(ctx, "SELECT state FROM information_schema.processlist WHERE id = "+c.id)
		if lock, ok := strings.CutPrefix(state, "Waiting for "); ok {
			return "a " + lock + " on " + on + ", behind another session"
		}
		return ""
	})
}

// start runs a statement. Call finish after its last row.
func (c *snapshotConn) start(query string, prepared bool, args []any) (rows driver.Rows, finish func() error, err error) {
	c.running = true
	closeStatement := func() error { return nil }
	if prepared {
		var stmt driver.Stmt
		if stmt, err = c.prepare(query); err != nil {
			return nil, nil, err
		}
		named := make([]driver.NamedValue, len(args))
		for i, arg := range args {
			named[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
		}
		rows, err = stmt.(driver.StmtQueryContext).QueryContext(c.ctx, named)
		closeStatement = stmt.Close
	} else {
		rows, err = c.conn.(driver.QueryerContext).QueryContext(c.ctx, query, nil)
	}
	return rows, func() error {
		c.running = false
		return errors.Join(rows.Close(), closeStatement())
	}, err
}

func (c *snapshotConn) prepare(query string) (driver.Stmt, error) {
	return c.conn.(driver.ConnPrepareContext).PrepareContext(c.ctx, query)
}

// rows returns a short result as text.
func (c *snapshotConn) rows(query string, args ...any) (all [][]string, err error) {
	rows, finish, err := c.start(query, len(args) > 0, args)
	if err != nil {
		return nil, err
	}
	for values := make([]driver.Value, len(rows.Columns())); ; {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return all, finish()
		} else if err != nil {
			return nil, err
		}
		row := make([]string, len(values))
		for i, value := range values {
			if text, ok := value.([]byte); ok {
				value = string(text)
			}
			row[i] = fmt.Sprint(value)
		}
		all = append(all, row)
	}
}

const snapshotQueryTables = "a table of the query"

func (c *snapshotConn) Query(query string, args []any, emit func(*snapshot.Batch) error) error {
	const duplicateColumn, syntax, readOnlyTransaction, misplacedInto = 1060, 1064, 1792, 3954
	is := func(err error, number uint16) bool { return errors.Is(err, &mysqldriver.MySQLError{Number: number}) }
	// A read-only transaction still allows SET GLOBAL and INTO OUTFILE. A subquery allows only SELECT.
	columns, err := c.describe("*", snapshot.Enclose(query)+" AS q", snapshotQueryTables, args...)
	switch {
	case is(err, duplicateColumn):
		if columns.stored, err = c.storedDecimals(query); err == nil {
			err = c.read(query, args, columns, emit)
		}
	case is(err, syntax), is(err, misplacedInto):
		if _, err = c.prepare(query); !is(err, syntax) {
			err = snapshot.ErrWrites
		}
	case err == nil && snapshot.NeedConversion(columns.public):
		var subquery snapshot.Relation
		if subquery, err = c.subquery(query, args...); err == nil {
			query = "SELECT " + snapshot.SelectList(database.MySQL, columns.public) + " FROM " + subquery.From
			err = c.read(query, args, columns, emit)
		}
	case err == nil:
		err = c.read(query, args, snapshotColumns{stored: columns.stored}, emit)
	}
	if is(err, readOnlyTransaction) {
		return snapshot.ErrWrites
	}
	return err
}

// read labels the rows with known.public, if that is set. It prepares the statement even without args:
// only binary rows keep every digit of a FLOAT.
func (c *snapshotConn) read(query string, args []any, known snapshotColumns, emit func(*snapshot.Batch) error) error {
	stopWatching := c.watch(snapshotQueryTables)
	rows, finish, err := c.start(query, true, args)
	if stopWatching(); err != nil {
		return err
	}
	columns := c.columnsOf(rows)
	if snapshot.NeedConversion(columns.public) {
		return errors.New("the query's TIMESTAMP columns cannot be converted to UTC; give its columns distinct names")
	}
	if columns.markComputed(known.stored); known.public != nil {
		columns.public = known.public
	}
	row := make([]driver.Value, len(columns.public))
	// On an error the rows stay open, since closing them would read them to the end.
	return snapshot.Fill(columns.public, emit, func(b *snapshot.Batch) (bool, error) {
		if err := rows.Next(row); err == io.EOF { //nolint:errorlint // The interface promises this very value.
			return false, cmp.Or(finish(), c.checkWarnings())
		} else if err != nil {
			return false, err
		}
		for i, value := range row {
			addSnapshotValue(b, columns.forms[i], value)
		}
		return true, nil
	})
}

// snapshotCuts holds the warnings that a result was cut, each with the setting that would allow more.
var snapshotCuts = map[string]string{
	"1260": "raise the limit with a parameter such as group_concat_max_len=1000000 in the database's URL",
	"1301": "have the server's max_allowed_packet raised",
	"1931": "raise the limit in the query, or with a parameter such as max_recursive_iterations=1000000 in the database's URL",
}

// checkWarnings fails if the last query's result was cut, and passes on any other warning.
func (c *snapshotConn) checkWarnings() error {
	kept, err := c.rows("SHOW WARNINGS")
	if err != nil {
		return err
	}
	first := ""
	for _, warning := range kept {
		level, code, message := warning[0], warning[1], strings.TrimSuffix(warning[2], ".")
		if remedy, cut := snapshotCuts[code]; cut {
			return fmt.Errorf("%w: %s; %s", snapshot.ErrIncomplete, message, remedy)
		}
		if first == "" && level != "Note" {
			first = message
		}
	}
	total, err := c.rows("SHOW COUNT(*) WARNINGS")
	if err != nil {
		return err
	}
	// The server keeps only its first warnings, and MySQL lets no ordinary user ask for more.
	if total[0][0] != fmt.Sprint(len(kept)) {
		cause := "have its max_error_count raised"
		if len(kept) > 0 {
			cause = "mend the cause of the first: " + kept[0][2]
		}
		return fmt.Errorf("the server gave %s warnings and kept too few to show whether it cut the result short; %s", total[0][0], cause)
	}
	if first != "" {
		c.observer.Notice("the server warned: " + first)
	}
	return nil
}

func (c *snapshotConn) Compare(column snapshot.Column, operator string, placeholders ...string) string {
	return snapshot.Condition(column.SQL(database.MySQL), operator, placeholders)
}
