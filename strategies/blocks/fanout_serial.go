// fanout=serial: one goroutine does everything. Nothing is shared or handed
// over, and every other core is idle.

package blocks

func runSerial(_ int, q *queue) {
	for job := q.take(); job != nil; job = q.take() {
		job(0)
	}
}
