package snapshot

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/mysql"
)

const mysqlKey = `SELECT column_name FROM information_schema.statistics
WHERE table_schema = DATABASE() AND table_name = ? AND index_name = 'PRIMARY' ORDER BY seq_in_index`

// mysqlConn cannot share its snapshot: the server offers no way but a lock that stops writers.
type mysqlConn struct {
	ctx       context.Context
	connector driver.Connector
	conn      driver.Conn
	config    *mysqldriver.Config // the one in use by conn
	id        int64
	running   bool
}

func openMySQL(ctx context.Context, u database.URL) (Conn, error) {
	config, err := mysql.Config(u)
	if err != nil {
		return nil, err
	}
	c := &mysqlConn{ctx: ctx}
	config.ParseTime, config.ColumnsWithAlias = false, false
	_ = config.Apply(mysqldriver.BeforeConnect(func(_ context.Context, used *mysqldriver.Config) error {
		c.config = used
		return nil
	}))
	if c.connector, err = mysqldriver.NewConnector(config); err == nil {
		c.conn, err = c.connector.Connect(ctx)
	}
	if err != nil {
		return nil, u.ConnectError(err)
	}
	if err := c.begin(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *mysqlConn) begin() error {
	for _, statement := range []string{
		// The server would drop a reader that pauses, and can be set to cut results short.
		"SET SESSION net_write_timeout = 86400, sql_select_limit = 18446744073709551615",
		"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
		"START TRANSACTION",
	} {
		if err := mysqlExec(c.ctx, c.conn, statement); err != nil {
			return err
		}
	}
	return c.read("SELECT CONNECTION_ID()", nil, func(b *Batch) error {
		c.id = b.Values[0].Int()
		return nil
	})
}

func mysqlExec(ctx context.Context, conn driver.Conn, statement string) error {
	_, err := conn.(driver.ExecerContext).ExecContext(ctx, statement, nil)
	return err
}

func (c *mysqlConn) Close() {
	_ = c.conn.Close()
	if !c.running {
		return
	}
	// The server notices a closed socket only when it next has rows to send.
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	if other, err := c.connector.Connect(ctx); err == nil {
		_ = mysqlExec(ctx, other, fmt.Sprint("KILL QUERY ", c.id))
		_ = other.Close()
	}
}

func (c *mysqlConn) Query(query string, args []any, emit func(*Batch) error) error {
	// A read-only transaction still allows SET GLOBAL and INTO OUTFILE. A subquery allows only SELECT.
	err := c.read("SELECT * FROM "+Subquery(query)+" AS q LIMIT 0", args, func(*Batch) error { return nil })
	const duplicateColumn, syntax, readOnlyTransaction, misplacedInto = 1060, 1064, 1792, 3954
	if err == nil || isMySQLError(err, duplicateColumn) {
		err = c.read(query, args, emit)
	} else if isMySQLError(err, syntax) || isMySQLError(err, misplacedInto) {
		if _, err = c.prepare(query); !isMySQLError(err, syntax) {
			return ErrWrites
		}
	}
	if isMySQLError(err, readOnlyTransaction) {
		return ErrWrites
	}
	return err
}

func isMySQLError(err error, number uint16) bool {
	return errors.Is(err, &mysqldriver.MySQLError{Number: number})
}

func (c *mysqlConn) prepare(query string) (driver.Stmt, error) {
	return c.conn.(driver.ConnPrepareContext).PrepareContext(c.ctx, query)
}

// read uses a prepared statement even without args: only its binary rows keep every digit of a FLOAT.
func (c *mysqlConn) read(query string, args []any, emit func(*Batch) error) (err error) {
	stmt, err := c.prepare(query)
	if err != nil {
		return err
	}
	named := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	c.running = true
	rows, err := stmt.(driver.StmtQueryContext).QueryContext(c.ctx, named)
	if err != nil {
		return err
	}
	columns, types := c.describe(rows)
	row := make([]driver.Value, len(columns))
	// On an error the rows stay open, since closing them would read them to the end.
	err = fill(columns, emit, func(b *Batch) (bool, error) {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		for i, value := range row {
			addMySQLValue(b, types[i], value)
		}
		return true, nil
	})
	if err != nil {
		return err
	}
	c.running = false
	return errors.Join(rows.Close(), stmt.Close())
}

func (c *mysqlConn) describe(rows driver.Rows) (columns []Column, types []Type) {
	// The driver tells BOOLEAN from TINYINT only under an option that would also turn a stored 5 into true.
	_ = c.config.Apply(mysqldriver.TinyInt1IsBool(true))
	for i, name := range rows.Columns() {
		kind, t := mysqlKind(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
		columns, types = append(columns, Column{name, kind}), append(types, t)
	}
	_ = c.config.Apply(mysqldriver.TinyInt1IsBool(false))
	return columns, types
}

// addMySQLValue takes bytes to be of type t.
func addMySQLValue(b *Batch, t Type, value driver.Value) {
	switch value := value.(type) {
	case []byte:
		if t == Int { // a BIT field
			t, value = Digits, new(big.Int).SetBytes(value).Append(nil, 10)
		}
		b.addBytes(t, value)
	case int64:
		b.addInt(value)
	case float64:
		b.addFloat(value)
	case float32:
		// Widened as it is, 0.1 would become 0.10000000149.
		f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(value), 'g', -1, 32), 64)
		b.addFloat(f)
	default:
		b.addNull()
	}
}

func mysqlKind(name string) (Kind, Type) {
	switch name {
	case "BOOLEAN":
		return Boolean, Int
	case "BIT":
		return Other, Int
	case "DECIMAL", "FLOAT", "DOUBLE":
		return Fractional, Digits
	case "DATE":
		return Date, Text
	case "DATETIME":
		return DateTime, Text
	case "TIMESTAMP":
		return Instant, Text
	case "TIME":
		return Time, Text
	case "ENUM", "SET", "JSON": // these sort in one order and compare in another
		return Other, Text
	}
	switch {
	case strings.HasSuffix(name, "INT"), name == "YEAR":
		return Integer, Digits
	case strings.HasSuffix(name, "CHAR"), strings.HasSuffix(name, "TEXT"):
		return Characters, Text
	default:
		return Other, Binary
	}
}
