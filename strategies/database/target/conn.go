// Package target says what a load needs of a database. Each engine's package
// implements [Conn], and package connect picks the engine. It links no driver.
package target

import (
	"context"
	"io"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
	"github.com/bulkbench/bulkbench/strategies/database/column"
)

// Conn is one connection, for one goroutine at a time. What the database refuses comes back as a [*RefusedError].
type Conn interface {
	Session
	Locker
	Catalog
	Inserter
}

// A Session runs statements and transactions.
type Session interface {
	// Traits says what the database can do for a new table.
	Traits(ctx context.Context) (Traits, error)
	Exec(ctx context.Context, statement string) error
	// Begin opens a transaction, unless one is open.
	Begin(ctx context.Context) error
	// Commit commits the transaction, if one is open.
	Commit(ctx context.Context) error
	// Close rolls back the transaction and gives up every lock.
	Close()
}

// A Locker keeps loads from each other.
type Locker interface {
	// TryLock takes the lock named by 16 hex digits, unless another load has it. It may open a transaction, and last only as long.
	TryLock(ctx context.Context, name string) (bool, error)
	// Unlock gives the lock up, and may commit.
	Unlock(ctx context.Context, name string) error
	// Blocker describes the lock that the running statement waits for, if any. Another goroutine may call it.
	Blocker(ctx context.Context) string
}

// A Catalog looks at tables and changes them.
type Catalog interface {
	// Describe returns nil if there is no such table, and an error if the table cannot roll back.
	Describe(ctx context.Context, name string) (*Table, error)
	// Tables lists the tables whose names match a LIKE pattern, in the place where new ones go.
	Tables(ctx context.Context, pattern string) ([]string, error)
	// HasSchema reports whether a name is that of a schema or, on MySQL, a database.
	HasSchema(ctx context.Context, name string) (bool, error)
	// Create makes a table, with its primary key or for now without.
	Create(ctx context.Context, name string, d Design, withKey bool) error
	// AddKey gives a filled table the key that Create left out.
	AddKey(ctx context.Context, name string, d Design) error
	// Clear deletes a table's rows within the transaction. It refuses to change the rows of another table.
	Clear(ctx context.Context, table *Table) error
	// Stage prepares to fill a table under a staging name. From then on, the lock outlasts commits.
	Stage(ctx context.Context, staging, name string) error
	// Publish completes a new table, which was filled under the first name, and commits. It fails if the second name is taken.
	Publish(ctx context.Context, filled, name string) error
}

// An Inserter runs INSERT statements.
type Inserter interface {
	// Insert runs a statement that has a placeholder for each value of rows, and returns how many it stored.
	// With reuse, it keeps the parsed statement for the next call. A value that the database changes is an error.
	Insert(ctx context.Context, into *Table, statement string, rows *batch.Rows, reuse bool) (stored int64, err error)
}

// A BulkLoader is a [Conn] whose database has a bulk path.
type BulkLoader interface {
	// Bulk sends rows in the text format of package batch, as one statement, and returns how many were stored.
	Bulk(ctx context.Context, into *Table, columns []string, text io.Reader) (stored int64, err error)
}

// A Cacher is a [Conn] that holds the database's page cache itself.
type Cacher interface {
	// GrowCache prepares for rows that land all over an index. Rows in order are faster without it.
	GrowCache(ctx context.Context) error
}

// Traits are the facts about a database that a load plans by.
type Traits struct {
	// Embedded says that the database runs in this process, with one writer at a time and no bulk path.
	Embedded bool
	// TransactionalDDL says that a table can be created and filled in one transaction.
	TransactionalDDL bool
	// AvoidStaging says that the one transaction is the better way here, though a staging table can use more connections.
	AvoidStaging bool
	// Clustered says that a table keeps its rows in the index of its primary key.
	Clustered bool
	// NoBulk says why the bulk path is closed to all tables, if it is.
	NoBulk string
	// NoNUL says that text cannot hold the NUL character.
	NoNUL bool
	// MaxPlaceholders limits a statement's values. MaxStatement limits its bytes, and MaxKey those of a new table's key, unless they are zero.
	MaxPlaceholders, MaxStatement, MaxKey int
	// Types names the types that a load chooses from.
	Types column.Types
}

// A RefusedError is a database's answer that a statement failed, and so had no effect. A lost connection is none.
type RefusedError struct {
	// Message is the answer as a user should read it.
	Message string
	// BadRow says that the values sent are at fault, and not a right, a lock or the disk.
	BadRow bool
	// Row is the row at fault, counting from 1 within the statement, if the database named it.
	Row int64
	// Err is the driver's own error.
	Err error
}

func (r *RefusedError) Error() string { return r.Message }
func (r *RefusedError) Unwrap() error { return r.Err }
