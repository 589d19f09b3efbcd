package blocks

import (
	"context"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
)

// A Job is one piece of work. No two jobs run at once with the same worker
// number, so state kept per worker needs no lock.
type Job func(worker int) error

// A Runner is a value of the [FanOut] axis. It calls next, never concurrently, until that returns
// nil. It starts every job in that order, on workers numbered from zero, and returns the error of
// the one job that may fail. Use it through [Runner.Run].
type Runner func(workers int, next func() Job) error

// Run calls next, never concurrently, until it returns a nil job, and runs the
// jobs on workers numbered from zero. Jobs start in order, and every job that
// next hands out is run, so a job may wait for an earlier one.
//
// After a failure no more jobs are asked for. The error returned is that of
// the earliest job to fail, so it does not depend on timing.
func (r Runner) Run(ctx context.Context, workers int, next func() (Job, error)) error {
	var order ordered.Sequence
	var stopped atomic.Bool
	return r(workers, func() Job {
		if stopped.Load() {
			return nil
		}
		job, err := Job(nil), ctx.Err()
		if err == nil {
			job, err = next()
		}
		if err != nil {
			job = func(int) error { return err }
		}
		if job == nil || err != nil {
			stopped.Store(true)
		}
		if job == nil {
			return nil
		}
		turn := order.Next()
		return func(worker int) error {
			err := job(worker)
			if err == nil {
				turn.Done()
				return nil
			}
			stopped.Store(true)
			return ifEarliest(turn, err)
		}
	})
}

// ifEarliest waits for the earlier jobs, and returns err only if none of them fails.
func ifEarliest(turn ordered.Turn, err error) error {
	defer turn.Fail()
	if earlierFailed := turn.Wait(context.Background()) != nil; earlierFailed {
		return nil
	}
	return err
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
