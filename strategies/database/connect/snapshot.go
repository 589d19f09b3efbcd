package connect

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/mysql"
	"github.com/bulkbench/bulkbench/strategies/database/postgres"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
)

// Snapshot begins a read-only transaction, whose snapshot dates from its first query at the latest.
// When ctx ends, a running query fails.
func Snapshot(ctx context.Context, u database.URL, observer snapshot.Observer) (snapshot.Conn, error) {
	switch u.Dialect {
	case database.Postgres:
		return postgres.OpenSnapshot(ctx, u, observer)
	case database.MySQL:
		return mysql.OpenSnapshot(ctx, u, observer)
	default:
		return sqlite.OpenSnapshot(ctx, u, observer)
	}
}
