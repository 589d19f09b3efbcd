// fanout=channel: a producer feeds a pool of workers through a channel. It
// reads ahead of the workers, at the cost of a wake-up for each job and of
// bytes that one core reads and another parses.

package blocks

import "sync"

func runChannel(workers int, q *queue) {
	jobs := make(chan func(worker int), workers)
	var pool sync.WaitGroup
	for worker := range workers {
		pool.Go(func() {
			for job := range jobs {
				job(worker)
			}
		})
	}
	for job := q.take(); job != nil; job = q.take() {
		jobs <- job
	}
	close(jobs)
	pool.Wait()
}
