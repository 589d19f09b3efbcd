// insert=parallel takes the bulk path on several connections, and so on several of
// the server's cores. They cannot share a transaction, so it only fills new tables,
// and the rows are not stored in file order.

package load

func insertParallel(j *job) (insertPlan, error) {
	plan, err := insertBulk(j)
	return plan.on(j.poolSize()), err
}

// on spreads a plan over connections. They commit as they go, or one could wait for ever on another's locks.
func (p insertPlan) on(connections int) insertPlan {
	if connections == 1 {
		return p
	}
	p.connections, p.commitEach = connections, true
	// Only auto sends batches on several connections.
	if p.name = "auto"; p.bulk {
		p.name = "parallel"
	}
	return p
}
