// Package dbtest gives tests real, empty databases, as an ordinary user. A test
// binary starts each kind of server once, and the servers go away when it exits.
package dbtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
)

// quick holds settings that spare the disk, since no test outlives its server.
var quick = map[dbserver.Kind][]string{
	dbserver.Postgres:  {"fsync=off", "max_connections=300"},
	dbserver.PgBouncer: {"fsync=off", "max_connections=500"},
	dbserver.MariaDB:   {"innodb_flush_method=nosync", "innodb_flush_log_at_trx_commit=0", "debug_no_sync=ON"},
	dbserver.MySQL:     {"innodb_flush_method=nosync", "innodb_flush_log_at_trx_commit=0", "innodb_redo_log_capacity=32M", "skip_log_bin"},
}

var (
	shared    sync.Map // of each kind, a function that starts its server once
	origins   sync.Map // of each URL that was handed out, its origin
	databases atomic.Int64
)

type origin struct {
	kind  dbserver.Kind
	admin database.URL
}

// Require skips the test if a dialect's usual server is not installed, or fails it when CI=true.
func Require(t testing.TB, dialect database.Dialect) {
	t.Helper()
	if dialect != database.SQLite {
		require(t, dbserver.Kinds(dialect)[0])
	}
}

func require(t testing.TB, kind dbserver.Kind) {
	t.Helper()
	err := kind.Installed()
	if errors.Is(err, dbserver.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// New returns an empty database on a dialect's usual server, on the terms of [Require].
func New(t testing.TB, dialect database.Dialect) database.URL {
	t.Helper()
	if dialect == database.SQLite {
		return database.URL{Dialect: dialect, Path: filepath.Join(t.TempDir(), "test.db")}
	}
	return On(t, dbserver.Kinds(dialect)[0])
}

// On is [New] for one kind of server.
func On(t testing.TB, kind dbserver.Kind) database.URL {
	t.Helper()
	require(t, kind)
	start, _ := shared.LoadOrStore(kind, sync.OnceValues(func() (*dbserver.Server, error) {
		return kind.Start(context.Background(), quick[kind]...)
	}))
	server, err := start.(func() (*dbserver.Server, error))()
	if err != nil {
		t.Fatal(err)
	}
	return create(t, kind, server)
}

// Start is [On] with a server of the test's own, for settings such as "wal_level=logical".
func Start(t testing.TB, kind dbserver.Kind, settings ...string) database.URL {
	t.Helper()
	require(t, kind)
	server, err := kind.Start(t.Context(), slices.Concat(quick[kind], settings)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return create(t, kind, server)
}

func create(t testing.TB, kind dbserver.Kind, server *dbserver.Server) database.URL {
	t.Helper()
	user, admin, err := server.CreateDatabase(t.Context(), fmt.Sprint("bench", databases.Add(1)))
	if err != nil {
		t.Fatal(err)
	}
	origins.Store(user.Reveal(), origin{kind, admin})
	return user
}

func originOf(u database.URL) origin {
	if found, ok := origins.Load(u.Reveal()); ok {
		return found.(origin)
	}
	return origin{admin: u}
}

// Admin returns the administrator's URL for a database from this package. It bypasses a pooler.
func Admin(u database.URL) database.URL { return originOf(u).admin }

// KindOf returns the server of a database from this package, or "" for SQLite.
func KindOf(u database.URL) dbserver.Kind { return originOf(u).kind }

// Each runs test on SQLite and on every kind of server, as parallel subtests.
func Each(t *testing.T, test func(t *testing.T, u database.URL)) {
	t.Helper()
	t.Run(string(database.SQLite), func(t *testing.T) {
		t.Parallel()
		test(t, New(t, database.SQLite))
	})
	EachOf(t, database.Postgres, test)
	EachOf(t, database.MySQL, test)
}

// EachOf is [Each] for the servers of one dialect.
func EachOf(t *testing.T, dialect database.Dialect, test func(t *testing.T, u database.URL)) {
	t.Helper()
	for _, kind := range dbserver.Kinds(dialect) {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			test(t, On(t, kind))
		})
	}
}

// Open connects until the test ends, and runs the given statements.
func Open(t testing.TB, u database.URL, statements ...string) *sql.DB {
	t.Helper()
	db, err := connect.Open(t.Context(), u)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	for _, statement := range statements {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return db
}
