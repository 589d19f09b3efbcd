// insert=row commits every row, as an import tool left on autocommit does.
// Each row costs a round trip and a wait for the disk.

package load

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
)

func insertRow(*job) (insertPlan, error) {
	return insertPlan{name: "row", send: rowByRow, batchRows: 1, commitEach: true}, nil
}

func rowByRow(ctx context.Context, w *writer, rows *batch.Rows) error {
	return sendPrepared(ctx, w, rows, 1)
}
