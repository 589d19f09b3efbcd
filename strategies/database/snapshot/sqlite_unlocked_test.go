package snapshot

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// Root may write in any folder, so this takes the way that a refusal would lead to.
func TestAnUnlockedFileGivesAllItsRowsOrAnError(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	writer := dbtest.Open(t, u, "PRAGMA journal_mode = WAL", "CREATE TABLE t AS SELECT 1 AS n")
	refusal := errors.New("refused")
	if _, err := openUnlocked(t.Context(), u, refusal); !errors.Is(err, refusal) {
		t.Fatalf("with rows in the log: %v", err)
	}
	if err := errors.Join(writer.Close(), os.Chtimes(u.Path, time.Time{}, time.Now().Add(-time.Hour))); err != nil {
		t.Fatal(err)
	}
	conn, err := openUnlocked(t.Context(), u, refusal)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	rows := 0
	if err := conn.Query("SELECT n FROM t", nil, func(b *Batch) error { rows += b.Rows(); return nil }); err != nil || rows != 1 {
		t.Fatalf("got %d rows, %v", rows, err)
	}
	if _, err := os.Stat(u.Path + "-shm"); err == nil {
		t.Error("the reader wrote in the folder")
	}
	err = conn.Query("SELECT n FROM t", nil, func(*Batch) error { return dbtest.Open(t, u, "UPDATE t SET n = 2").Close() })
	if err == nil || !strings.Contains(err.Error(), "changed") {
		t.Errorf("beside a writer: %v", err)
	}
}
