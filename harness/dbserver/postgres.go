package dbserver

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

const (
	postgresVersion  = "SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1)"
	postgresSettings = `SELECT name, current_setting(name) FROM pg_settings WHERE name IN (
		'fsync', 'full_page_writes', 'maintenance_work_mem', 'max_parallel_maintenance_workers',
		'max_wal_size', 'shared_buffers', 'synchronous_commit', 'wal_level') ORDER BY name`
)

func postgresCandidates() []string {
	candidates := []string{"postgres"}
	for _, pattern := range []string{"/usr/lib/postgresql/*", "/usr/pgsql-*", "/opt/homebrew/opt/postgresql*", "/usr/local/opt/postgresql*"} {
		versions, _ := filepath.Glob(pattern + "/bin/postgres")
		slices.Reverse(versions)
		candidates = append(candidates, versions...)
	}
	return candidates
}

func postgresRecipe(program, dir string) recipe {
	data := filepath.Join(dir, "data")
	return recipe{
		initialize: []string{
			filepath.Join(filepath.Dir(program), "initdb"), "--pgdata", data,
			"--username=bench", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync",
		},
		serve: []string{program, "-D", data, "-k", dir, "-p", "5432", "-c", "listen_addresses="},
		// Unlike KILL, this lets the server free its shared memory.
		stopSignal: "QUIT",
		// The port and TLS mode are spelled out so that PGPORT and PGSSLMODE have no say.
		url: func(name string) string {
			return "postgres://bench@/" + url.PathEscape(name) + "?host=" + escape(dir) + "&port=5432&sslmode=disable"
		},
		builtin: "postgres",
	}
}

// escape makes a path fit for a URL's query, in the spelling that libpq reads too.
func escape(path string) string { return strings.ReplaceAll(url.QueryEscape(path), "+", "%20") }
