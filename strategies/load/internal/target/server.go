package target

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

// server is what PostgreSQL and MySQL share: one pinned database/sql connection, and the standard's type names.
type server struct {
	pool *sql.DB
	conn *sql.Conn
	args []any
}

func connectServer(ctx context.Context, u database.URL, open func(database.URL) (*sql.DB, error)) (*server, error) {
	pool, err := open(u)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		_ = pool.Close()
		return nil, u.ConnectError(err)
	}
	return &server{pool: pool, conn: conn}, nil
}

func (s *server) close() {
	_ = s.conn.Close()
	_ = s.pool.Close()
}

func (s *server) exec(ctx context.Context, query string) error {
	_, err := s.conn.ExecContext(ctx, query)
	return err
}

func (s *server) query(ctx context.Context, query string, args ...string) ([][]string, error) {
	boxed := make([]any, len(args))
	for i, arg := range args {
		boxed[i] = arg
	}
	rows, err := s.conn.QueryContext(ctx, query, boxed...)
	if err != nil {
		return nil, err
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
	return found, rows.Err()
}

func (s *server) execRows(ctx context.Context, query string, rows *batch.Rows) (int64, error) {
	defer func() { clear(s.args) }()
	return affected(s.conn.ExecContext(ctx, query, s.box(rows)...))
}

func (s *server) prepare(ctx context.Context, query string) (statement, error) {
	stmt, err := s.conn.PrepareContext(ctx, query)
	return serverStatement{s, stmt}, err
}

type serverStatement struct {
	server *server
	stmt   *sql.Stmt
}

func (s serverStatement) run(ctx context.Context, rows *batch.Rows) (int64, error) {
	defer func() { clear(s.server.args) }()
	return affected(s.stmt.ExecContext(ctx, s.server.box(rows)...))
}

// box turns the values into arguments, which are cut from one string.
func (s *server) box(rows *batch.Rows) []any {
	text := string(rows.Text())
	s.args = s.args[:0]
	for i := range rows.Values() {
		var arg any
		if value, present := rows.Value(i); present {
			arg, text = text[:len(value)], text[len(value):]
		}
		s.args = append(s.args, arg)
	}
	return s.args
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// standardColumn describes a column by its type's name, and the length and scale that it may have.
func standardColumn(name, typeName, length, scale string) column.Column {
	c := column.Column{Name: name, Type: typeName, Scale: column.Unlimited}
	if n, err := strconv.Atoi(scale); err == nil {
		c.Scale = n
	}
	switch c.Type {
	case "text", "mediumtext", "longtext", "tinytext":
		c.Kind = column.Text
	case "character varying", "varchar":
		c.Kind = column.Text
		c.MaxChars, _ = strconv.Atoi(length)
	case "character", "char":
		c.Kind = column.Padded
		c.MaxChars, _ = strconv.Atoi(length)
	case "tinyint", "smallint", "mediumint", "int", "integer", "bigint":
		c.Kind = column.Integer
	case "numeric", "decimal":
		c.Kind = column.Decimal
	case "real", "float", "double", "double precision":
		c.Kind, c.Single = column.Float, c.Type == "real" || c.Type == "float"
	case "date":
		c.Kind = column.Date
	case "time", "time without time zone", "time with time zone":
		c.Kind = column.Time
	case "datetime", "timestamp", "timestamp without time zone", "timestamp with time zone":
		c.Kind = column.Timestamp
	}
	return c
}

func firstOfEach(rows [][]string) []string {
	firsts := make([]string, len(rows))
	for i, row := range rows {
		firsts[i] = row[0]
	}
	return firsts
}
