// insert=auto takes the fastest way that is open: the bulk path or else batches,
// on several connections for a new table and on one for an append.

package load

import "github.com/bulkbench/bulkbench/strategies/database"

func insertAuto(j *job) (insertPlan, error) {
	method := insertBulk
	if j.table.NoBulk != "" {
		method = insertBatch
	}
	plan, err := method(j)
	if !j.appending() && !j.contendsForLastPage() {
		plan = plan.on(j.pool())
	}
	return plan, err
}

// contendsForLastPage reports a load that a second connection would slow down. InnoDB puts every
// row of a table without a key on its last page, and narrow rows in bulk leave little else to share.
func (j *job) contendsForLastPage() bool {
	const narrow = 3
	return j.db.Dialect == database.MySQL && j.table.NoBulk == "" && j.key == nil && j.width() <= narrow
}
