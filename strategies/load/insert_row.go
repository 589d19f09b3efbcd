// insert=row commits every row, as an import tool left on autocommit does.
// Each row costs a round trip and a wait for the disk.

package load

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
)

func insertRow(*job) (insertPlan, error) {
	return insertPlan{send: rowByRow, batchRows: 1, commitEach: true}, nil
}

func rowByRow(ctx context.Context, to *target.Inserter, rows *batch.Rows) error {
	return to.Prepared(ctx, rows, 1)
}
