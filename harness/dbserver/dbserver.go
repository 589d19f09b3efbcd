// Package dbserver runs throwaway PostgreSQL and MariaDB or MySQL servers with
// their stock settings. Each lives in a private temporary folder, listens on a
// Unix socket only, and goes away with this process, however that ends.
package dbserver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
)

// ErrNotInstalled marks a server that this machine lacks. The error that wraps it says how to install one.
var ErrNotInstalled = errors.New("not installed")

// Server is a running server with one empty database.
type Server struct {
	// URL names that database, for a user who may do anything and needs no password.
	URL database.URL

	recipe  recipe
	sandbox *sandbox
	process *process
}

// recipe is how one kind of server is set up in a folder.
type recipe struct {
	initialize, serve []string
	// stopSignal ends the server at once, without leaving anything outside its folder.
	stopSignal string
	// url names one of its databases.
	url func(name string) string
	// builtin is a database that exists from the start.
	builtin string
	// createOptions follows CREATE DATABASE name.
	createOptions string
}

// Installed returns nil if [Start] can find the programs for a dialect.
func Installed(dialect database.Dialect) error {
	_, err := findServer(dialect)
	return err
}

// Start starts a server for [database.Postgres] or [database.MySQL]. The context bounds only the start.
func Start(ctx context.Context, dialect database.Dialect) (*Server, error) {
	program, err := findServer(dialect)
	if err != nil {
		return nil, err
	}
	box, err := newSandbox(dialect == database.Postgres)
	if err != nil {
		return nil, err
	}
	s := &Server{sandbox: box}
	if err := s.start(ctx, dialect, program); err != nil {
		err = fmt.Errorf("starting %s: %w%s", filepath.Base(program), err, box.logTail())
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, dialect database.Dialect, program string) (err error) {
	if dialect == database.Postgres {
		s.recipe = postgresRecipe(program, s.sandbox.dir)
	} else if s.recipe, err = mysqlRecipe(ctx, program, s.sandbox.dir); err != nil {
		return err
	}
	if s.process, err = s.sandbox.start(s.recipe.initialize, s.recipe.stopSignal); err != nil {
		return err
	}
	if err := s.process.wait(ctx); err != nil {
		return err
	}
	server, err := s.sandbox.start(s.recipe.serve, s.recipe.stopSignal)
	if err != nil {
		return err
	}
	s.process = server
	return s.awaitDatabase(ctx)
}

// awaitDatabase tries to create the database until the server is ready to.
func (s *Server) awaitDatabase(ctx context.Context) (err error) {
	deadline := time.After(2 * time.Minute)
	for {
		if s.URL, err = s.CreateDatabase(ctx, "bench"); err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.process.exited:
			return errors.New("the server exited")
		case <-deadline:
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// CreateDatabase adds an empty database to the server.
func (s *Server) CreateDatabase(ctx context.Context, name string) (database.URL, error) {
	builtin, err := database.Parse(s.recipe.url(s.recipe.builtin))
	if err != nil {
		return database.URL{}, err
	}
	db, err := connect.Open(ctx, builtin)
	if err != nil {
		return database.URL{}, err
	}
	defer db.Close()
	if _, err := db.ExecContext(ctx, "CREATE DATABASE "+builtin.Dialect.Quote(name)+s.recipe.createOptions); err != nil {
		return database.URL{}, err
	}
	return database.Parse(s.recipe.url(name))
}

// Stop ends the server without a checkpoint, and removes its folder. It may be called again.
func (s *Server) Stop() {
	if s.process != nil {
		s.process.stop()
	}
	s.sandbox.remove()
}

// findServer looks where the environment says, then on PATH, then where packages put servers.
func findServer(dialect database.Dialect) (string, error) {
	title, variable, install := "PostgreSQL", "BULKBENCH_POSTGRES", "'apt install postgresql' or 'brew install postgresql'"
	candidates := postgresCandidates()
	if dialect == database.MySQL {
		title, variable, install = "MariaDB", "BULKBENCH_MYSQLD", "'apt install mariadb-server' or 'brew install mariadb'"
		candidates = mysqlCandidates()
	}
	if !supported {
		return "", fmt.Errorf("%s is %w as a throwaway server on this system; name your own with --db", title, ErrNotInstalled)
	}
	if chosen := os.Getenv(variable); chosen != "" {
		candidates = []string{chosen}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.EvalSymlinks(path)
		}
	}
	return "", fmt.Errorf("%s is %w; run %s, or set %s to the server program", title, ErrNotInstalled, install, variable)
}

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
