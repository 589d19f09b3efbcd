//go:build unix

package dbserver_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// TestMain lets the test binary stand in for a program that owns a server, and stops it when its input ends.
func TestMain(m *testing.M) {
	dialect := os.Getenv("DBSERVER_TEST_OWNER")
	if dialect == "" {
		os.Exit(m.Run())
	}
	server, err := dbserver.Start(context.Background(), database.Dialect(dialect))
	if err != nil {
		panic(err)
	}
	fmt.Println(server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
	server.Stop()
}

func TestServerGoesWithItsKilledOwner(t *testing.T) {
	offline := map[database.Dialect]string{
		database.Postgres: "SELECT current_setting('listen_addresses') = ''",
		database.MySQL:    "SELECT @@skip_networking",
	}
	for dialect, query := range offline {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			dbtest.Require(t, dialect)
			owner, u := startOwner(t, dialect)
			db := dbtest.Open(t, u)
			var socketOnly bool
			if err := db.QueryRow(query).Scan(&socketOnly); err != nil || !socketOnly {
				t.Errorf("the server listens on the network (%v)", err)
			}
			if about, err := dbserver.Describe(t.Context(), u); err != nil || !strings.Contains(about, "buffer") {
				t.Errorf("Describe gave %q, %v", about, err)
			}
			dir := u.Server().Query().Get("host")
			if dialect == database.MySQL {
				dir = filepath.Dir(u.Server().Query().Get("socket"))
			}
			if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
				t.Fatalf("the folder is not private: %v, %v", info, err)
			}

			_ = owner.Process.Kill()
			for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
				if _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) {
					break
				} else if time.Now().After(deadline) {
					t.Fatal("the folder is still there")
				}
			}
			if _, err := db.Exec("SELECT 1"); err == nil {
				t.Error("the server still answers")
			}
		})
	}
}

func startOwner(t *testing.T, dialect database.Dialect) (*exec.Cmd, database.URL) {
	owner := exec.Command(os.Args[0])
	owner.Env = append(os.Environ(), "DBSERVER_TEST_OWNER="+string(dialect))
	owner.Stderr = os.Stderr
	_, _ = owner.StdinPipe()
	out, _ := owner.StdoutPipe()
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = owner.Process.Kill(), owner.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	u, err := database.Parse(strings.TrimSpace(line))
	if err != nil {
		t.Fatal(err)
	}
	return owner, u
}

func TestTestsRunAsAnOrdinaryUser(t *testing.T) {
	for dialect, privileged := range map[database.Dialect]string{database.Postgres: "CHECKPOINT", database.MySQL: "FLUSH PRIVILEGES"} {
		dbtest.EachOf(t, dialect, func(t *testing.T, u database.URL) {
			if _, err := dbtest.Open(t, u, "CREATE TABLE t (a int)").Exec(privileged); err == nil {
				t.Errorf("the user may run %s", privileged)
			}
			dbtest.Open(t, dbtest.Admin(u), privileged, "DROP TABLE t")
		})
	}
}

func TestPoolerSharesSessions(t *testing.T) {
	t.Parallel()
	u := dbtest.On(t, dbserver.PgBouncer)
	dbtest.Open(t, u, "CREATE TEMPORARY TABLE left_behind (a int)")
	dbtest.Open(t, u, "DROP TABLE left_behind")
}

func TestStartWithSettings(t *testing.T) {
	t.Parallel()
	var level string
	db := dbtest.Open(t, dbtest.Start(t, dbserver.Postgres, "wal_level=logical"))
	if err := db.QueryRow("SHOW wal_level").Scan(&level); err != nil || level != "logical" {
		t.Errorf("wal_level is %q, %v", level, err)
	}
}

func TestInterruptedStart(t *testing.T) {
	dbtest.Require(t, database.Postgres)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dbserver.Start(ctx, database.Postgres); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMissingServerSaysHowToInstall(t *testing.T) {
	t.Setenv("BULKBENCH_MYSQLD", filepath.Join(t.TempDir(), "absent"))
	_, err := dbserver.Start(t.Context(), database.MySQL)
	if !errors.Is(err, dbserver.ErrNotInstalled) || !strings.Contains(err.Error(), "apt install mariadb-server") {
		t.Errorf("got %v", err)
	}
}
