package load

import (
	"context"
	"sync"
	"time"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// patience is how long a load waits before it says for what.
const patience = time.Second

// lockName waits until no other load is creating or replacing the table. It asks
// again and again, since a statement that waited would keep one of a pooler's connections.
func (j *job) lockName(ctx context.Context) error {
	const pause = 100 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		if err := sweep(ctx, j.conn, j.db.Dialect); err != nil {
			return err
		}
		if locked, err := j.conn.TryLock(ctx, lockOf(j.name)); locked || err != nil {
			return err
		}
		if waited == patience && j.Waiting != nil {
			j.Waiting(option.Messagef("waiting for another load, which is creating or replacing the table %q", j.name))
		}
		if !sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// watchLocks asks the database what holds the load up, at growing intervals for as long as no rows are sent.
func (j *job) watchLocks(ctx context.Context) (stop func()) {
	if j.Waiting == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		var sent int64
		var last string
		for since, ask := time.Now(), patience; sleep(ctx, patience/4); {
			if now := j.sent.Load(); now != sent {
				sent, since, ask, last = now, time.Now(), patience, ""
			}
			if time.Since(since) < ask {
				continue
			}
			ask += min(ask, 15*patience)
			if blocker := j.conn.Blocker(ctx); blocker != "" && blocker != last {
				last = blocker
				j.Waiting(option.Messagef("waiting for %s", blocker))
			}
		}
	})
	return func() {
		cancel()
		watcher.Wait()
	}
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
