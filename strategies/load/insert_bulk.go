// insert=bulk streams the rows through COPY or LOAD DATA LOCAL in one transaction,
// with no SQL to parse or values to bind. It keeps one of the server's cores busy,
// and LOAD DATA must be asked for its warnings. SQLite has no such path, and gets batches.

package load

import "cmp"

func insertBulk(j *job) (insertPlan, error) {
	if j.traits.Embedded {
		return insertBatch(j)
	}
	if j.noBulk() != "" {
		return insertPlan{}, refuse("the bulk path is closed: %s", j.noBulk())
	}
	return insertPlan{name: "bulk", send: sendBulk, bulk: true, batchRows: min(cmp.Or(j.BatchSize, fullBatchRows), fullBatchRows)}, nil
}
