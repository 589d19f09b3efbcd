package dbserver

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/database"
)

const (
	mysqlVersion  = "SELECT CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1))"
	mysqlSettings = `SHOW VARIABLES WHERE Variable_name IN (
		'innodb_autoinc_lock_mode', 'innodb_buffer_pool_size', 'innodb_doublewrite', 'innodb_flush_log_at_trx_commit',
		'innodb_log_file_size', 'innodb_redo_log_capacity', 'local_infile', 'log_bin', 'max_allowed_packet')`
)

func mysqlRecipe(ctx context.Context, kind Kind, dir string, settings []string) (recipe, error) {
	program, err := kind.find()
	if err != nil {
		return recipe{}, err
	}
	version, err := exec.CommandContext(ctx, program, "--no-defaults", "--version").Output()
	if err != nil {
		return recipe{}, err
	}
	socket := filepath.Join(dir, "mysql.sock")
	// The data folder is given relative to dir, because MariaDB's install script mishandles spaces.
	initialize := []string{"--no-defaults", "--datadir=./data"}
	serve := []string{program, "--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir}
	if os.Geteuid() == 0 {
		initialize, serve = append(initialize, "--user=root"), append(serve, "--user=root")
	}
	if bytes.Contains(version, []byte("MariaDB")) {
		installer := filepath.Join(filepath.Dir(program), "..", "bin", "mariadb-install-db")
		initialize = slices.Concat([]string{installer}, initialize, []string{"--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"})
	} else {
		// These settings make the initialization quick, and do not outlast it.
		initialize = slices.Concat(serve, []string{"--initialize-insecure", "--innodb-flush-method=nosync", "--innodb-redo-log-capacity=8M"})
		serve = append(serve, "--mysqlx=OFF")
	}
	serve = append(serve, "--skip-networking", "--socket="+socket, "--pid-file="+filepath.Join(dir, "mysql.pid"))
	for _, setting := range settings {
		serve = append(serve, "--"+setting)
	}
	urlFor := func(user string) func(string) string {
		return func(name string) string {
			return "mysql://" + user + "@/" + url.PathEscape(name) + "?socket=" + escape(socket)
		}
	}
	return recipe{
		initialize: initialize,
		serve:      serve,
		stopSignal: "KILL",
		adminURL:   urlFor("root"),
		userURL:    urlFor("ordinary"),
		builtin:    "mysql",
		createUser: "CREATE USER ordinary",
		createDatabase: func(name string) []string {
			name = database.MySQL.Quote(name)
			return []string{"CREATE DATABASE " + name + " CHARACTER SET utf8mb4", "GRANT ALL ON " + name + ".* TO ordinary"}
		},
	}, nil
}
