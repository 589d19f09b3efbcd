// fanout=errgroup: there is no producer; each worker takes its own next job.
// Bytes stay on the core that read them, but nothing is read ahead.

package blocks

import (
	"sync"

	"golang.org/x/sync/errgroup"
)

func runErrgroup(workers int, next func() Job) error {
	var taking sync.Mutex
	take := func() Job {
		taking.Lock()
		defer taking.Unlock()
		return next()
	}
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			for job := take(); job != nil; job = take() {
				if err := job(worker); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
