// insert=queue is the usual recipe: a reader fills a bounded queue, and a pool of
// connections sends it as 5,000-row INSERTs, a transaction each. It uses several
// of the server's cores, but has every statement parsed anew and cannot append.

package load

func insertQueue(j *job) (insertPlan, error) {
	return insertPlan{
		name:        "queue",
		send:        sendOnce,
		batchRows:   j.statementRows(5000),
		commitEach:  true,
		connections: j.poolSize(),
	}, nil
}
