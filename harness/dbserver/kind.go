package dbserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// ErrNotInstalled marks a server that this machine lacks. The error that wraps it says how to install one.
var ErrNotInstalled = errors.New("not installed")

// Kind is a server program.
type Kind string

// The kinds of server.
const (
	Postgres Kind = "postgres"
	// PgBouncer is PostgreSQL behind that pooler, in transaction mode.
	PgBouncer Kind = "pgbouncer"
	MariaDB   Kind = "mariadb"
	MySQL     Kind = "mysql"
)

// Kinds lists the servers that speak a dialect. Benchmarks use the first.
func Kinds(dialect database.Dialect) []Kind {
	return map[database.Dialect][]Kind{
		database.Postgres: {Postgres, PgBouncer},
		database.MySQL:    {MariaDB, MySQL},
	}[dialect]
}

// Installed returns nil if the kind's programs can be found.
func (k Kind) Installed() error {
	_, err := k.find()
	if err == nil && k == PgBouncer {
		return Postgres.Installed()
	}
	return err
}

// find looks where the environment says, then on PATH, then where packages put servers.
func (k Kind) find() (string, error) {
	var title, variable, install string
	var patterns []string
	switch k {
	case Postgres:
		title, variable, install = "PostgreSQL", "BULKBENCH_POSTGRES", "'apt install postgresql' or 'brew install postgresql'"
		patterns = []string{
			"postgres", "/usr/lib/postgresql/*/bin/postgres", "/usr/pgsql-*/bin/postgres",
			"/opt/homebrew/opt/postgresql*/bin/postgres", "/usr/local/opt/postgresql*/bin/postgres",
		}
	case PgBouncer:
		title, variable, install = "PgBouncer", "BULKBENCH_PGBOUNCER", "'apt install pgbouncer' or 'brew install pgbouncer'"
		patterns = []string{"pgbouncer", "/usr/sbin/pgbouncer"}
	case MariaDB:
		title, variable, install = "MariaDB", "BULKBENCH_MYSQLD", "'apt install mariadb-server' or 'brew install mariadb'"
		patterns = []string{"mariadbd", "mysqld", "/usr/sbin/mariadbd", "/usr/sbin/mysqld", "/usr/libexec/mariadbd", "/usr/libexec/mysqld"}
	case MySQL:
		// A mysqld on PATH is often MariaDB's.
		title, variable, install = "MySQL", "BULKBENCH_MYSQL8", "scripts/install-servers.sh"
		cache, _ := os.UserCacheDir()
		patterns = []string{filepath.Join(cache, "bulkbench", "peers", "mysql-server", "bin", "mysqld")}
	}
	if !supported {
		return "", fmt.Errorf("%s is %w as a throwaway server on this system; name your own with --db", title, ErrNotInstalled)
	}
	if chosen := os.Getenv(variable); chosen != "" {
		patterns = []string{chosen}
	}
	for _, pattern := range patterns {
		versions, _ := filepath.Glob(pattern)
		for _, candidate := range slices.Backward(append(versions, pattern)) {
			if path, err := exec.LookPath(candidate); err == nil {
				return filepath.EvalSymlinks(path)
			}
		}
	}
	return "", fmt.Errorf("%s is %w; run %s, or set %s to the server program", title, ErrNotInstalled, install, variable)
}
