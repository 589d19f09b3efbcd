// Package snapshot is the interface for reading a database as it stood at one moment, in batches
// of rows. Each engine's package implements it beneath database/sql, which boxes, copies and
// locks for every value.
package snapshot

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"
)

var (
	// ErrWrites refuses a statement that could change something, or that returns no rows.
	ErrWrites = errors.New("the query is refused: it must be one SELECT that only reads")
	// ErrStale says that a table was replaced after the snapshot was taken, so its rows cannot be seen.
	ErrStale = errors.New("a table was truncated or replaced as the query began; try again")
	// ErrIncomplete says that the server cut a result short.
	ErrIncomplete = errors.New("the server cut the result short")
	// ErrMismatch matches a server's error about a value or an operator that does not suit a column's type.
	ErrMismatch = errors.New("type mismatch")
)

// CloseWait bounds the goodbye to a server that has stopped answering.
const CloseWait = 3 * time.Second

// Conn is a connection in a read-only transaction. One goroutine may use it at a time.
// After an error other than [ErrStale], only Close may be called.
type Conn interface {
	// Table describes a table or view, and Subquery the result of a user's query.
	Table(name string) (Relation, error)
	Subquery(query string) (Relation, error)
	// Compare returns the condition "column operator (placeholders)". The operator LIKE ignores case.
	// A value for a column of kind [Instant] is in UTC.
	Compare(column Column, operator string, placeholders ...string) string
	// Query runs one statement, whose args are each an int64 or a string, and gives emit the rows.
	// The last batch may be empty, so there is always one.
	Query(query string, args []any, emit func(*Batch) error) error
	// Close ends the transaction, and any query that the server is still running for it.
	Close()
}

// A Locker is a Conn whose snapshot may be older than its locks.
type Locker interface {
	// Lock takes the locks that a statement needs. After [ErrStale], from Lock or from the next
	// Query, the connection has a new snapshot: describe the relation and lock it again.
	Lock(query string, args []any) error
}

// A Sharer is a Conn that can open others that see the same rows.
type Sharer interface {
	Share(ctx context.Context) (Conn, error)
}

// Observer is told what is not an error. Its functions may be called from another goroutine.
type Observer struct {
	// Waiting is told of a wait that has lasted a second, as in "a lock on orders".
	Waiting func(what string)
	// Notice is told anything else that the user should know.
	Notice func(text string)
}

// Watch asks probe at growing intervals what the connection is waiting for, and passes on the first
// answer that is not empty. It ends when stop is called, which may happen more than once.
func (o Observer) Watch(ctx context.Context, probe func(context.Context) string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for pause := time.Second; o.Waiting != nil; pause *= 2 {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			if what := probe(ctx); what != "" {
				o.Waiting(what)
				return
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// Relation is something that rows are selected from.
type Relation struct {
	// From is the SQL that follows FROM.
	From    string
	Columns []Column
	// Key names the columns of the primary key, if there is one.
	Key []string
	// FullRowHint, if set, is a true condition that makes it quicker to read all of the columns.
	FullRowHint string
}

// Enclose puts a user's query, which may end in a semicolon and comments, in parentheses.
func Enclose(query string) string {
	// With no quote after it, the semicolon cannot be inside a string.
	query = regexp.MustCompile(`;(\s*--[^\n'"$*\x60]*)+\s*$`).ReplaceAllString(query, "")
	return "(" + strings.TrimRight(query, "; \t\r\n") + "\n)"
}

// Condition is [Conn.Compare] in standard SQL, for a column whose value is the expression value.
func Condition(value, operator string, placeholders []string) string {
	return value + " " + operator + " (" + strings.Join(placeholders, ", ") + ")"
}
