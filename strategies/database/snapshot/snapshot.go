// Package snapshot reads a database as it stood at one moment, in batches of rows.
//
// It goes beneath database/sql, which boxes, copies and locks for every value.
package snapshot

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// ErrWrites refuses a statement that could change something, or that returns no rows.
var ErrWrites = errors.New("the query is refused: it must be one SELECT that only reads")

// Conn is a connection in a read-only transaction. One goroutine may use it at a time.
type Conn interface {
	// Query runs one statement, whose args are each an int64 or a string, and gives emit the rows.
	// The last batch may be empty, so there is always one. After an error only Close may be called.
	Query(query string, args []any, emit func(*Batch) error) error
	// Close ends the transaction, and any query that the server is still running for it.
	Close()
}

// A Sharer is a Conn that can open others that see the same rows.
type Sharer interface {
	Share(ctx context.Context) (Conn, error)
}

// Open connects. The snapshot dates from the first query at the latest. When ctx ends, a running query fails.
func Open(ctx context.Context, u database.URL) (Conn, error) {
	switch u.Dialect {
	case database.Postgres:
		return openPostgres(ctx, u, "")
	case database.MySQL:
		return openMySQL(ctx, u)
	default:
		return openSQLite(ctx, u)
	}
}

// Subquery encloses a user's query, which may end in a semicolon and comments, in parentheses.
func Subquery(query string) string {
	// With no quote after it, the semicolon cannot be inside a string.
	query = regexp.MustCompile(`;(\s*--[^\n'"$*\x60]*)+\s*$`).ReplaceAllString(query, "")
	return "(" + strings.TrimRight(query, "; \t\r\n") + "\n)"
}

// PrimaryKey returns the columns that tell a table's rows apart, or none.
func PrimaryKey(conn Conn, dialect database.Dialect, table string) (key []string, err error) {
	query := sqliteKey
	switch dialect {
	case database.Postgres:
		query, table = postgresKey, dialect.Quote(table)
	case database.MySQL:
		query = mysqlKey
	}
	err = conn.Query(query, []any{table}, func(b *Batch) error {
		for _, v := range b.Values {
			key = append(key, string(b.Bytes(v)))
		}
		return nil
	})
	return key, err
}
