// insert=auto takes the fastest way that is open: the bulk path or else batches,
// on several connections for a new table and on one for an append.

package load

func insertAuto(j *job) (insertPlan, error) {
	method := insertBulk
	if j.noBulk() != "" {
		method = insertBatch
	}
	plan, err := method(j)
	if j.existed || j.traits.AvoidStaging || j.contendsForLastPage() || j.fitsOneBatch() {
		return plan, err
	}
	return plan.on(j.poolSize()), err
}

// contendsForLastPage reports a load that a second connection would slow down. InnoDB puts every
// row of a table without a key on its last page, and narrow rows in bulk leave little else to share.
func (j *job) contendsForLastPage() bool {
	const narrow = 3
	return j.traits.Clustered && j.noBulk() == "" && !j.keyed() && j.width() <= narrow
}

func (j *job) fitsOneBatch() bool {
	size, known := j.input.list().TextSize()
	return known && size < fullBatchBytes/2
}
