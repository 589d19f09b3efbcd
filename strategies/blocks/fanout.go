package blocks

import (
	"context"
	"sync"
	"sync/atomic"
)

// A Job is one piece of work. No two jobs run at once with the same worker
// number, so state kept per worker needs no lock.
type Job func(worker int) error

// A Runner is a value of the [FanOut] axis. Use it through [Runner.Run].
type Runner func(workers int, q *queue)

// Run calls next, never concurrently, until it returns a nil job, and runs the
// jobs on workers numbered from zero. Jobs start in order, and every job that
// next hands out is run, so a job may wait for an earlier one.
//
// After a failure no more jobs are asked for. The error returned is that of
// the earliest job to fail, so it does not depend on timing.
func (r Runner) Run(ctx context.Context, workers int, next func() (Job, error)) error {
	q := queue{next: func() (Job, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return next()
	}}
	r(workers, &q)
	return q.err
}

// Each runs do for the items 0 to n-1, on the terms of [Runner.Run].
func (r Runner) Each(ctx context.Context, workers, n int, do func(worker, item int) error) error {
	taken := 0
	return r.Run(ctx, max(min(workers, n), 1), func() (Job, error) {
		if taken == n {
			return nil, nil
		}
		item := taken
		taken++
		return func(worker int) error { return do(worker, item) }, nil
	})
}

// queue numbers the jobs and keeps the earliest failure.
type queue struct {
	next  func() (Job, error)
	taken int
	ended atomic.Bool

	mu       sync.Mutex
	err      error
	failedAt int
}

// take returns the next job, or nil at the end. Calls must not overlap.
func (q *queue) take() func(worker int) {
	if q.ended.Load() {
		return nil
	}
	position := q.taken
	q.taken++
	job, err := q.next()
	if err != nil || job == nil {
		q.end(position, err)
		return nil
	}
	return func(worker int) {
		if err := job(worker); err != nil {
			q.end(position, err)
		}
	}
}

func (q *queue) end(position int, err error) {
	q.ended.Store(true)
	q.mu.Lock()
	defer q.mu.Unlock()
	if err != nil && (q.err == nil || position < q.failedAt) {
		q.err, q.failedAt = err, position
	}
}
