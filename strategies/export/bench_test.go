package export

import (
	"fmt"
	"io"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// BenchmarkWrite exports a SQLite table. The small size shows what a call costs by itself.
func BenchmarkWrite(b *testing.B) {
	for _, rows := range []int{10, 200_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			db := dbtest.New(b, database.SQLite)
			dbtest.Open(b, db, "CREATE TABLE t (id integer PRIMARY KEY, name text, at timestamp, share real)", fmt.Sprintf(`
				WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
				INSERT INTO t SELECT i, 'user ' || (i * 7919 %% 5003), datetime(1.7e9 + 3 * i, 'unixepoch'), i %% 997 / 1e3 FROM n`, rows))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Write(b.Context(), io.Discard, Source{DB: db, Table: "t"}, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
