// insert=batch puts many rows in each prepared INSERT, all in one transaction.
// The round trips are gone; what is left is binding and executing each value.

package load

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/database/batch"
)

// statementValues is enough to hide a statement's fixed costs, and few enough for its compiled form to stay in cache.
const statementValues = 1000

func insertBatch(j *job) (insertPlan, error) {
	perStatement := j.statementRows(statementValues / j.width())
	// Even the first, small batch should end with a whole statement.
	step := min(perStatement*batch.RampSteps, fullBatchRows/perStatement*perStatement)
	return insertPlan{
		name: "batch",
		send: func(ctx context.Context, w *writer, rows *batch.Rows) error {
			return sendPrepared(ctx, w, rows, perStatement)
		},
		batchRows: fullBatchRows - fullBatchRows%step,
	}, nil
}
