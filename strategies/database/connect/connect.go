// Package connect opens a database of any dialect, and so links every driver.
package connect

import (
	"context"
	"database/sql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/mysql"
	"github.com/bulkbench/bulkbench/strategies/database/postgres"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
)

// Open returns a pool that has connected once. It creates a missing SQLite file.
func Open(ctx context.Context, u database.URL) (*sql.DB, error) {
	db, err := pool(u)
	if err != nil {
		return nil, err
	}
	if err := db.PingContext(ctx); err != nil {
		_ = db.Close()
		return nil, u.ConnectError(err)
	}
	return db, nil
}

func pool(u database.URL) (*sql.DB, error) {
	switch u.Dialect {
	case database.Postgres:
		return postgres.Open(u)
	case database.MySQL:
		return mysql.Open(u)
	default:
		return sqlite.Open(u, sqlite.Create)
	}
}
