// Package postgres connects to PostgreSQL with pgx.
package postgres

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// Open returns a pool, which connects when it is first used.
func Open(u database.URL) (*sql.DB, error) {
	config, err := configure(u)
	if err != nil {
		return nil, err
	}
	return stdlib.OpenDB(*config), nil
}

// Connect opens one connection with pgx's own interface, which has COPY.
func Connect(ctx context.Context, u database.URL) (*pgx.Conn, error) {
	config, err := configure(u)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, u.ConnectError(err)
	}
	return conn, nil
}

func configure(u database.URL) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(u.Reveal())
	if err != nil {
		return nil, u.ConnectError(err)
	}
	// Left alone, the server would take our bytes to be in the database's own encoding.
	config.RuntimeParams["client_encoding"] = "UTF8"
	// A named statement would outlive its transaction, and behind a pooler collide with the next client's.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	return config, nil
}
