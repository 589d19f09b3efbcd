package target

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
)

// An Inserter sends rows to some columns of a table. Each of its methods checks
// that every row was stored without a warning. After an error, some may have been.
type Inserter struct {
	conn    *Conn
	table   *Table
	columns string

	// prepared is set by the first call of Prepared.
	prepared statement
}

// NewInserter returns an inserter that works until the connection is closed.
func (c *Conn) NewInserter(table *Table, columns []string) *Inserter {
	return &Inserter{conn: c, table: table, columns: c.Dialect.QuoteList(columns)}
}

// MaxRows returns how many rows of a width one INSERT can hold.
func (c *Conn) MaxRows(width int) int { return max(1, c.syntax.maxPlaceholders/width) }

// Once sends the rows as one INSERT, which the database parses for the occasion.
func (in *Inserter) Once(ctx context.Context, rows *batch.Rows) error {
	stored, err := in.conn.driver.execRows(ctx, in.insertSQL(rows), rows)
	return in.confirm(ctx, rows, stored, err, !in.table.PlainText)
}

// Prepared sends the rows as INSERTs of perStatement rows, parsed once for all
// calls, and what is left over as one more. perStatement must not change.
func (in *Inserter) Prepared(ctx context.Context, rows *batch.Rows, perStatement int) error {
	from := 0
	for ; from+perStatement <= rows.Len(); from += perStatement {
		part := rows.Slice(from, from+perStatement)
		if in.prepared == nil {
			prepared, err := in.conn.driver.prepare(ctx, in.insertSQL(part))
			if err != nil {
				return err
			}
			in.prepared = prepared
		}
		stored, err := in.prepared.run(ctx, part)
		if err := in.confirm(ctx, part, stored, err, !in.table.PlainText); err != nil {
			return err
		}
	}
	if from == rows.Len() {
		return nil
	}
	return in.Once(ctx, rows.Slice(from, rows.Len()))
}

// bulkDriver is a driver whose database has a bulk path.
type bulkDriver interface {
	// bulk streams the first of the rows, at least one, and returns how many it sent and how many were stored.
	bulk(ctx context.Context, table *Table, columns string, rows *batch.Rows) (sent int, stored int64, err error)
}

// Bulk streams the rows through COPY or LOAD DATA LOCAL. The table's NoBulk must be empty.
func (in *Inserter) Bulk(ctx context.Context, rows *batch.Rows) error {
	for rows.Len() > 0 {
		sent, stored, err := in.conn.driver.(bulkDriver).bulk(ctx, in.table, in.columns, rows)
		if err := in.confirm(ctx, rows.Slice(0, sent), stored, err, true); err != nil {
			return err
		}
		rows = rows.Slice(sent, rows.Len())
	}
	return nil
}

var errDropped = errors.New("the database passed over the row without an error; look for a trigger or rule that discards rows")

func (in *Inserter) confirm(ctx context.Context, rows *batch.Rows, stored int64, err error, mayWarn bool) error {
	if err == nil && mayWarn {
		err = in.conn.driver.warnings(ctx)
	}
	if err == nil && stored != int64(rows.Len()) {
		err = errDropped
	}
	return err
}

func (in *Inserter) insertSQL(rows *batch.Rows) string {
	dialect := in.conn.Dialect
	var sql strings.Builder
	fmt.Fprintf(&sql, "%s INTO %s (%s)%s VALUES (", in.table.insert, dialect.Quote(in.table.Name), in.columns, in.table.beforeValues)
	for i := range rows.Values() {
		if i > 0 && i%rows.Width == 0 {
			sql.WriteString("),(")
		} else if i > 0 {
			sql.WriteByte(',')
		}
		sql.WriteString(dialect.Placeholder(i + 1))
	}
	return sql.String() + ")"
}

// A RowError is a refusal for which the database itself named the row.
type RowError struct {
	Line int64
	Err  error
}

func (e *RowError) Error() string { return e.Err.Error() }
func (e *RowError) Unwrap() error { return e.Err }

// RowFault reports whether an error is due to the values sent, and not to the connection, the disk or a right.
func (c *Conn) RowFault(err error) bool { return errors.Is(err, errDropped) || c.driver.rowFault(err) }
