// fanout=channel: a producer feeds a pool of workers through a channel. It
// reads ahead of the workers, at the cost of a wake-up for each job and of
// bytes that one core reads and another parses.

package blocks

import "sync"

func runChannel(workers int, next func() Job) (failure error) {
	jobs := make(chan Job, workers)
	var pool sync.WaitGroup
	for worker := range workers {
		pool.Go(func() {
			for job := range jobs {
				if err := job(worker); err != nil {
					failure = err // Only one job fails.
				}
			}
		})
	}
	for job := next(); job != nil; job = next() {
		jobs <- job
	}
	close(jobs)
	pool.Wait()
	return failure
}
