// Package dbcase gives the database tasks their flag and their servers.
package dbcase

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
)

// Dialects lists the databases to time: the user's own, if any, or else all.
func Dialects(userDB string) []database.Dialect {
	if u, err := database.Parse(userDB); err == nil {
		return []database.Dialect{u.Dialect}
	}
	return database.Dialects()
}

// Server returns the user's database, or else a throwaway one that consecutive cases share,
// with a note on its version and settings.
func Server(ctx context.Context, env *harness.Env, dialect database.Dialect, userDB string) (u database.URL, note string, err error) {
	switch {
	case userDB != "":
		if u, err = database.Parse(userDB); err == nil && u.Dialect == database.SQLite {
			u.Path, err = filepath.Abs(u.Path) // Contenders start in another folder.
		}
	case dialect == database.SQLite:
		u = database.URL{Dialect: dialect, Path: filepath.Join(env.TempDir, "bench.db")}
	default:
		u, err = harness.Share(env, "server "+string(dialect), func() (database.URL, func() error, error) {
			s, err := dbserver.Start(ctx, dialect)
			if err != nil {
				return database.URL{}, nil, err
			}
			return s.URL, func() error { s.Stop(); return nil }, nil
		})
	}
	if errors.Is(err, dbserver.ErrNotInstalled) {
		err = fmt.Errorf("%w: %w", harness.ErrUnavailable, err)
	}
	if err != nil {
		return u, "", err
	}
	env.Need(func(ctx context.Context) error {
		if _, err := dbserver.Describe(ctx, u); err != nil {
			return fmt.Errorf("the database no longer answers: %w", err)
		}
		return nil
	})
	note, err = dbserver.Describe(ctx, u)
	return u, note, err
}

// ExampleFlag stands for the database where advice shows a command.
func ExampleFlag(dialect database.Dialect) string {
	if dialect == database.SQLite {
		return "--db=FILE.db"
	}
	return "--db=" + string(dialect) + "://USER@HOST/DB"
}

// WithPool calls use with a pool of connections to the database in $BENCH_DB.
func WithPool(use func(ctx context.Context, db *sql.DB) error) error {
	ctx := context.Background()
	u, err := database.Parse(os.Getenv("BENCH_DB"))
	if err != nil {
		return err
	}
	db, err := connect.Open(ctx, u)
	if err != nil {
		return err
	}
	return errors.Join(use(ctx, db), db.Close())
}

// TableName is one that advice can show, if the database is a throwaway one. In the user's own it is unique.
func TableName(name string, throwaway bool) string {
	if throwaway {
		return name
	}
	return "bulkbench_" + strings.ToLower(rand.Text()[:12])
}
