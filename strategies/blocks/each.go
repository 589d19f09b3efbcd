package blocks

import (
	"context"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
)

// blocksPerWorker is the size, in blocks for each worker, from which one file keeps all workers busy.
const blocksPerWorker = 4

// A lane is the share of a plan's workers that reads one of several files side by side.
type lane struct {
	firstWorker int
	// shared says that there are other lanes.
	shared bool
	// turn comes when the earlier files are done.
	turn ordered.Turn
	// earlierFailed says that the file's outcome no longer matters.
	earlierFailed func() bool
}

// Each calls do for every input, with the plan by which to scan it. Large plain files come one
// at a time, with all workers. Small and compressed ones cannot use many, so they come side by
// side. Even then no two scans use one worker number at once, each worker meets its blocks in
// order, and [Block.InOrder] holds across files. The error is that of the earliest input to fail.
func (l *List) Each(ctx context.Context, plan Plan, do func(i int, source Source, plan Plan) error) error {
	plan = plan.WithDefaults()
	for next, last := l.selected(); next < last; {
		end := next
		for end < last && plan.Workers > 1 && !l.needsAllWorkers(end, plan) && ctx.Err() == nil {
			end++
		}
		end = max(end, next+1)
		if err := l.sideBySide(ctx, plan, next, end, do); err != nil {
			return err
		}
		next = end
	}
	return nil
}

func (l *List) needsAllWorkers(i int, plan Plan) bool {
	if l.Compressed(i) {
		return false
	}
	size, known := l.At(i).textSize()
	return !known || size >= int64(blocksPerWorker*plan.Workers)*int64(plan.BlockSize)
}

// sideBySide shares out the workers among the inputs from first up to end.
func (l *List) sideBySide(ctx context.Context, plan Plan, first, end int, do func(int, Source, Plan) error) error {
	lanes := min(end-first, plan.Workers)
	if plan.MaxOpen > 0 {
		lanes = min(lanes, plan.MaxOpen)
	}
	var files ordered.Sequence
	var failed atomic.Pointer[int] // any input that failed
	next := first
	return plan.FanOut.Run(ctx, lanes, func() (Job, error) {
		if next == end {
			return nil, nil
		}
		i, turn, share := next, files.Next(), plan
		next++
		return func(number int) error {
			defer turn.Fail()
			if share.Workers /= lanes; share.Workers == 1 && lanes > 1 {
				share.FanOut = runSerial
			}
			share.lane = &lane{number * share.Workers, lanes > 1, turn, func() bool {
				other := failed.Load()
				return other != nil && *other < i
			}}
			if err := do(i, l.At(i).within(Source{Inflate: plan.Inflate}), share); err != nil {
				failed.CompareAndSwap(nil, &i)
				return err
			}
			turn.Done()
			return nil
		}, nil
	})
}
