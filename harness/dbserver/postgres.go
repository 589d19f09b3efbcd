package dbserver

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/database"
)

const (
	postgresVersion  = "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1)"
	postgresSettings = `SELECT name, current_setting(name) FROM pg_settings WHERE name IN (
		'fsync', 'full_page_writes', 'maintenance_work_mem', 'max_parallel_maintenance_workers',
		'max_wal_size', 'shared_buffers', 'synchronous_commit', 'wal_level') ORDER BY name`
)

func postgresRecipe(dir string, settings []string) (recipe, error) {
	program, err := Postgres.find()
	data := filepath.Join(dir, "data")
	serve := []string{program, "-D", data, "-k", dir, "-p", "5432", "-c", "listen_addresses="}
	for _, setting := range settings {
		serve = append(serve, "-c", setting)
	}
	return recipe{
		initialize: []string{
			filepath.Join(filepath.Dir(program), "initdb"), "--pgdata", data,
			"--username=bench", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync",
		},
		serve: serve,
		// Unlike KILL, this lets the server free its shared memory.
		stopSignal: "QUIT",
		adminURL:   postgresURL("bench", dir, "5432"),
		userURL:    postgresURL("ordinary", dir, "5432"),
		builtin:    "postgres",
		createUser: "CREATE ROLE ordinary LOGIN",
		createDatabase: func(name string) []string {
			return []string{"CREATE DATABASE " + database.Postgres.Quote(name) + " OWNER ordinary"}
		},
	}, err
}

// postgresURL spells out the port and TLS mode, so that PGPORT and PGSSLMODE have no say.
func postgresURL(user, dir, port string) func(name string) string {
	return func(name string) string {
		return "postgres://" + user + "@/" + url.PathEscape(name) + "?host=" + escape(dir) + "&port=" + port + "&sslmode=disable"
	}
}

// poolerConfig takes idle connections in turn, so that a client which counts on its session soon fails.
const poolerConfig = `[databases]
* = host=%[1]s port=5432
[pgbouncer]
unix_socket_dir = %[1]s
listen_port = 6432
auth_type = trust
auth_file = users.txt
pool_mode = transaction
server_round_robin = 1
server_idle_timeout = 15
max_client_conn = 500
`

// startPooler puts PgBouncer between the ordinary user and the server.
func (s *Server) startPooler(ctx context.Context) error {
	program, err := PgBouncer.find()
	if err != nil {
		return err
	}
	dir := s.sandbox.dir
	for name, text := range map[string]string{"pgbouncer.ini": fmt.Sprintf(poolerConfig, dir), "users.txt": `"ordinary" ""` + "\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	s.recipe.userURL = postgresURL("ordinary", dir, "6432")
	return s.serve(ctx, []string{program, "pgbouncer.ini"}, "KILL", s.recipe.userURL(s.recipe.builtin))
}

// escape makes a path fit for a URL's query, in the spelling that libpq reads too.
func escape(path string) string { return strings.ReplaceAll(url.QueryEscape(path), "+", "%20") }
