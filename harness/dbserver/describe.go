package dbserver

import (
	"context"
	"database/sql"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
)

// Describe returns a database's version and the settings that bear on its
// speed, as in "PostgreSQL 15.8: fsync=on, …". It suits the user's own server too.
func Describe(ctx context.Context, u database.URL) (string, error) {
	db, err := connect.Open(ctx, u)
	if err != nil {
		return "", err
	}
	defer db.Close()
	queries := map[database.Dialect][2]string{
		database.Postgres: {postgresVersion, postgresSettings},
		database.MySQL:    {mysqlVersion, mysqlSettings},
		database.SQLite:   {"SELECT 'SQLite ' || sqlite_version()", sqliteSettings},
	}[u.Dialect]
	var version string
	if err := db.QueryRowContext(ctx, queries[0]).Scan(&version); err != nil {
		return "", err
	}
	settings, err := pairs(ctx, db, queries[1])
	return version + ": " + strings.Join(settings, ", "), err
}

const sqliteSettings = `SELECT 'journal_mode', * FROM pragma_journal_mode
	UNION ALL SELECT 'page_size', * FROM pragma_page_size
	UNION ALL SELECT 'synchronous', * FROM pragma_synchronous`

func pairs(ctx context.Context, db *sql.DB, query string) ([]string, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []string
	for rows.Next() {
		var name, value string
		if err := rows.Scan(&name, &value); err != nil {
			return nil, err
		}
		found = append(found, name+"="+value)
	}
	return found, rows.Err()
}
