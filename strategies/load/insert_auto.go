// insert=auto takes the fastest way that is open: the bulk path or else batches,
// on several connections for a new table and on one for an append.

package load

func insertAuto(j *job) (insertPlan, error) {
	method := insertBulk
	if j.table.NoBulk != "" {
		method = insertBatch
	}
	plan, err := method(j)
	if !j.appending() {
		plan = plan.on(j.pool())
	}
	return plan, err
}
