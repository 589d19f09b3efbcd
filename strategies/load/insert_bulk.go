// insert=bulk streams the rows through COPY or LOAD DATA LOCAL in one transaction,
// with no SQL to parse or values to bind. It keeps one of the server's cores busy,
// and LOAD DATA must be asked for its warnings. SQLite has no such path, and gets batches.

package load

import (
	"cmp"
	"context"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
)

func insertBulk(j *job) (insertPlan, error) {
	if j.db.Dialect == database.SQLite {
		return insertBatch(j)
	}
	if j.table.NoBulk != "" {
		return insertPlan{}, refuse("the bulk path is closed: %s", j.table.NoBulk)
	}
	return insertPlan{
		send: func(ctx context.Context, to *target.Inserter, rows *batch.Rows) error {
			return to.Bulk(ctx, rows)
		},
		batchRows: cmp.Or(j.BatchSize, fullBatchRows),
		// Foreign keys and some triggers act after COPY has lost count of its rows.
		namesRows: j.db.Dialect == database.Postgres && !j.table.Reactive,
	}, nil
}
