// insert=queue is the usual recipe: a reader fills a bounded queue, and a pool of
// connections sends it as 5,000-row INSERTs, a transaction each. It uses several
// of the server's cores, but has every statement parsed anew and cannot append.

package load

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
)

func insertQueue(j *job) (insertPlan, error) {
	return insertPlan{
		send: func(ctx context.Context, to *target.Inserter, rows *batch.Rows) error {
			return to.Once(ctx, rows)
		},
		batchRows:   j.statementRows(5000),
		commitEach:  true,
		connections: j.pool(),
	}, nil
}
