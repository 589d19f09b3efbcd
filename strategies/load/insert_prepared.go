// insert=prepared runs one prepared INSERT for each row, all in one transaction.
// It waits for the disk once, but still pays a round trip for every row.

package load

func insertPrepared(*job) (insertPlan, error) {
	return insertPlan{name: "prepared", send: rowByRow, batchRows: fullBatchRows}, nil
}
