// Package dbtest gives tests real, empty databases. A test binary starts each
// kind of server once, and the servers go away when it exits.
package dbtest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
)

var (
	servers = map[database.Dialect]func() (*dbserver.Server, error){
		database.Postgres: startOnce(database.Postgres),
		database.MySQL:    startOnce(database.MySQL),
	}
	databases atomic.Int64
)

func startOnce(dialect database.Dialect) func() (*dbserver.Server, error) {
	return sync.OnceValues(func() (*dbserver.Server, error) { return dbserver.Start(context.Background(), dialect) })
}

// Require skips the test if a dialect's server is not installed, or fails it when CI=true.
func Require(t testing.TB, dialect database.Dialect) {
	t.Helper()
	if dialect == database.SQLite {
		return
	}
	err := dbserver.Installed(dialect)
	if errors.Is(err, dbserver.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// New returns an empty database of the test's own, on the terms of [Require].
func New(t testing.TB, dialect database.Dialect) database.URL {
	t.Helper()
	if dialect == database.SQLite {
		return database.URL{Dialect: dialect, Path: filepath.Join(t.TempDir(), "test.db")}
	}
	Require(t, dialect)
	server, err := servers[dialect]()
	if err != nil {
		t.Fatal(err)
	}
	u, err := server.CreateDatabase(t.Context(), fmt.Sprint("test", databases.Add(1)))
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// Each runs test on a [New] database of each dialect, as parallel subtests.
func Each(t *testing.T, test func(t *testing.T, u database.URL)) {
	t.Helper()
	for _, dialect := range database.Dialects() {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			test(t, New(t, dialect))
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
