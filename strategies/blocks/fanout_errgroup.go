// fanout=errgroup: there is no producer; each worker takes its own next job.
// Bytes stay on the core that read them, but nothing is read ahead.

package blocks

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

func runErrgroup(workers int, q *queue) {
	var taking sync.Mutex
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			for {
				taking.Lock()
				job := q.take()
				taking.Unlock()
				if job == nil {
					return nil
				}
				job(worker)
			}
		})
	}
	_ = group.Wait() // the queue keeps the earliest error; the group would keep the quickest
}
