//go:build unix

package sqlite_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/database/sqlite"
)

// inSharedFolder names a database in a folder where anybody may write.
func inSharedFolder(t *testing.T) database.URL {
	u := dbtest.New(t, database.SQLite)
	dir := filepath.Dir(u.Path)
	if err := errors.Join(os.Chmod(dir, 0o777), os.Chmod(filepath.Dir(dir), 0o755)); err != nil {
		t.Fatal(err)
	}
	return u
}

// asGuest calls do without the right to write to the database: as another user if we are root.
func asGuest(t *testing.T, u database.URL, do func()) {
	const nobody = 65534
	enter, leave := func() error { return os.Chmod(u.Path, 0o444) }, func() error { return os.Chmod(u.Path, 0o644) }
	if os.Geteuid() == 0 {
		enter, leave = func() error { return syscall.Seteuid(nobody) }, func() error { return syscall.Seteuid(0) }
	}
	if err := enter(); err != nil {
		t.Fatal(err)
	}
	do()
	if err := leave(); err != nil {
		t.Fatal(err)
	}
}

func countRows(t *testing.T, u database.URL) (rows int, err error) {
	conn, err := sqlite.OpenSnapshot(t.Context(), u, snapshot.Observer{})
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	err = conn.Query("SELECT * FROM t", nil, func(b *snapshot.Batch) error { rows += b.Rows(); return nil })
	return rows, err
}

func TestReadingAWALFileLeavesNothingBesideIt(t *testing.T) {
	u := inSharedFolder(t)
	writer := dbtest.Open(t, u, "PRAGMA journal_mode = WAL", "CREATE TABLE t AS SELECT 1 AS n")
	read := func(files int) func() {
		return func() {
			rows, err := countRows(t, u)
			if names, _ := filepath.Glob(u.Path + "*"); rows != 1 || err != nil || len(names) != files {
				t.Errorf("got %d rows, %v, and the files %q", rows, err, names)
			}
		}
	}
	asGuest(t, u, read(3)) // the row is in the writer's -wal file
	_ = writer.Close()
	asGuest(t, u, read(1))
	read(1)()
}

func TestAnUnlockedFileThatChangesIsAnError(t *testing.T) {
	u := inSharedFolder(t)
	_ = dbtest.Open(t, u, "PRAGMA journal_mode = WAL", "CREATE TABLE t AS SELECT 1 AS n").Close()
	err := os.Chtimes(u.Path, time.Time{}, time.Now().Add(-time.Hour))
	var conn snapshot.Conn
	if err == nil {
		asGuest(t, u, func() { conn, err = sqlite.OpenSnapshot(t.Context(), u, snapshot.Observer{}) })
	}
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	err = conn.Query("SELECT n FROM t", nil, func(*snapshot.Batch) error { return dbtest.Open(t, u, "UPDATE t SET n = 2").Close() })
	if err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("beside a writer: %v", err)
	}
}

func TestADeadWritersJournalIsRolledBack(t *testing.T) {
	live, dead := dbtest.New(t, database.SQLite), inSharedFolder(t)
	// With a small cache, the transaction's rows reach the file. A copy is then what kill -9 leaves.
	dbtest.Open(t, live, "CREATE TABLE t AS SELECT 1 AS n", `PRAGMA cache_size = 1; BEGIN;
		INSERT INTO t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n LIMIT 200) SELECT zeroblob(4000) FROM n`)
	for _, suffix := range []string{"", "-journal"} {
		data, err := os.ReadFile(live.Path + suffix)
		if err := errors.Join(err, os.WriteFile(dead.Path+suffix, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	asGuest(t, dead, func() {
		if _, err := countRows(t, dead); err == nil || !strings.Contains(err.Error(), "have the owner open") {
			t.Errorf("for a guest: %v", err)
		}
	})
	if rows, err := countRows(t, dead); rows != 1 || err != nil {
		t.Errorf("got %d rows, %v", rows, err)
	}
}
