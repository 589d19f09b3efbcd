// Package connect opens a database of any dialect, and so links every driver.
package connect

import (
	"context"
	"database/sql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/mysql"
	"github.com/bulkbench/bulkbench/strategies/database/postgres"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
	"github.com/bulkbench/bulkbench/strategies/database/target"
)

// engine is how one dialect's databases are opened.
type engine struct {
	pool   func(database.URL) (*sql.DB, error)
	target func(context.Context, database.URL) (target.Conn, error)
}

func engineOf(u database.URL) engine {
	switch u.Dialect {
	case database.Postgres:
		return engine{postgres.Open, postgres.OpenTarget}
	case database.MySQL:
		return engine{mysql.Open, mysql.OpenTarget}
	default:
		return engine{func(u database.URL) (*sql.DB, error) { return sqlite.Open(u, sqlite.Create) }, sqlite.OpenTarget}
	}
}

// Target connects for a load. It creates a missing SQLite file.
func Target(ctx context.Context, u database.URL) (target.Conn, error) {
	return engineOf(u).target(ctx, u)
}

// Open returns a pool that has connected once. It creates a missing SQLite file.
func Open(ctx context.Context, u database.URL) (*sql.DB, error) {
	db, err := engineOf(u).pool(u)
	if err != nil {
		return nil, err
	}
	if err := db.PingContext(ctx); err != nil {
		_ = db.Close()
		return nil, u.ConnectError(err)
	}
	return db, nil
}
