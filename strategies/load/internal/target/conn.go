// Package target hides how the three databases differ as the target of a load:
// how to look at a table, stage a new one, and send rows.
package target

import (
	"context"
	"fmt"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

// Conn is one connection. Closing it rolls back its transaction.
type Conn struct {
	Dialect database.Dialect
	driver  driver
	syntax  syntax
	inTx    bool
}

// driver is what each database does in its own way.
type driver interface {
	exec(ctx context.Context, query string) error
	// query returns rows as text, with NULL as the empty string.
	query(ctx context.Context, query string, args ...string) ([][]string, error)
	// prepare compiles an INSERT that has a placeholder for each value of a batch.
	prepare(ctx context.Context, query string) (statement, error)
	// execRows runs such an INSERT once, and returns how many rows it stored.
	execRows(ctx context.Context, query string, rows *batch.Rows) (int64, error)
	// warnings returns an error if the last statement changed or left out something and carried on.
	warnings(ctx context.Context) error
	// describe returns nil if there is no such table.
	describe(ctx context.Context, name string) (*Table, error)
	// rowFault reports whether an error is due to the values sent.
	rowFault(err error) bool
	close()
}

type statement interface {
	run(ctx context.Context, rows *batch.Rows) (stored int64, err error)
}

// Table describes a table to load into.
type Table struct {
	Name    string
	Columns []column.Column
	// Key names the columns of the primary key.
	Key []string
	// Reactive says that triggers or foreign keys act on each row.
	Reactive bool
	// Numbered says that the database gives the rows ids in the order in which they come.
	Numbered bool
	// NoBulk says why the bulk path is closed, if it is.
	NoBulk string
	// MaxStatement is the server's limit on a statement's bytes, or zero.
	MaxStatement int
	// PlainText says that no INSERT into the table can raise a warning that matters.
	PlainText bool

	// takesBytes says that every column of a MySQL table reads UTF-8 rightly without being told that it is that.
	takesBytes bool
	// insert starts an INSERT, and beforeValues goes after its columns.
	insert, beforeValues string
}

// Connect opens a connection. A SQLite file that is missing is created.
func Connect(ctx context.Context, u database.URL) (*Conn, error) {
	connect := connectSQLite
	switch u.Dialect {
	case database.Postgres:
		connect = connectPostgres
	case database.MySQL:
		connect = connectMySQL
	}
	driver, syntax, err := connect(ctx, u)
	if err != nil {
		return nil, err
	}
	return &Conn{Dialect: u.Dialect, driver: driver, syntax: syntax}, nil
}

// Close closes the connection.
func (c *Conn) Close() { c.driver.close() }

// Exec runs statements in turn.
func (c *Conn) Exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := c.driver.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Begin opens a transaction, unless one is open.
func (c *Conn) Begin(ctx context.Context) error {
	if c.inTx {
		return nil
	}
	c.inTx = true
	return c.Exec(ctx, c.syntax.begin)
}

// Commit commits the transaction, if one is open.
func (c *Conn) Commit(ctx context.Context) error {
	if !c.inTx {
		return nil
	}
	c.inTx = false
	return c.Exec(ctx, "COMMIT")
}

// ExpectScatter prepares for rows that land all over an index. Rows in order are faster without it.
func (c *Conn) ExpectScatter(ctx context.Context) error {
	if c.syntax.growCache == "" {
		return nil
	}
	return c.Exec(ctx, c.syntax.growCache)
}

// Describe returns nil if there is no such table, and an error if the table cannot roll back.
func (c *Conn) Describe(ctx context.Context, name string) (*Table, error) {
	table, err := c.driver.describe(ctx, name)
	if table == nil || err != nil {
		return nil, err
	}
	table.Name = name
	for i := range table.Columns {
		c := &table.Columns[i]
		table.Numbered = table.Numbered || c.Generated
		// An id or a trigger may take the place of a NULL. MariaDB would put the present time in a TIMESTAMP.
		c.Required = c.Required && !c.Generated && (!table.Reactive || c.Type == "timestamp")
	}
	return table, nil
}

func cannotRollBack(name, what string) error {
	return fmt.Errorf("%q is %s, so a failed load could not be undone; load into an ordinary table with transactions", name, what)
}
