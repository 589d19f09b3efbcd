package load_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// BenchmarkRun loads a new SQLite file. The small size shows what a call costs by itself.
func BenchmarkRun(b *testing.B) {
	for _, rows := range []int{10, 200_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			text, db := numbered(rows+1), dbtest.New(b, database.SQLite)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := load.Run(b.Context(), blocks.Stream("in.csv", strings.NewReader(text)), db, "t", load.Options{}); err != nil {
					b.Fatal(err)
				}
				if err := os.Remove(db.Path); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
