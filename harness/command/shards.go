package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/cluster"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

const shardsAnnotation = "shards"

// AllowShards gives a task's command the flags that spread it over machines. Its runner must call [Distribute].
func AllowShards(cmd *cobra.Command) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[shardsAnnotation] = "yes"
}

// AllowsShards reports whether [AllowShards] was called for cmd.
func AllowsShards(cmd *cobra.Command) bool { return cmd.Annotations[shardsAnnotation] != "" }

// Sharding says which part this process takes in a job that is spread over several.
type Sharding struct {
	Store shard.Store
	Label shard.Label
	// Count is the number of shards whose partial results go into Store.
	Count int

	// Shard, if set, is the one to run. With Next, it is a share of the combining, which goes into that store.
	Shard *shard.Shard
	Next  shard.Store
	// Engine, if set, is to run all shards as Submit describes them, before they are combined.
	Engine *cluster.Engine
	Submit cluster.Job
}

// Distribute gets a task's result, in one process or from shards as the command line says, and hands it to
// show. Scan reads the input. If its part is not nil, it must keep to that. A process that runs one shard shows nothing.
func Distribute[R any](ctx context.Context, job *Job, scan func(context.Context, *shard.Part) (shard.Partial[R], error), show func(R) error) error {
	s := job.Sharding
	if s == nil {
		stop := job.showProgress()
		partial, err := scan(ctx, nil)
		stop()
		if err != nil {
			return err
		}
		defer partial.Close()
		result, err := partial.Result(ctx, func(line int64) int64 { return line })
		if err != nil {
			return err
		}
		return show(result)
	}

	sharded := shard.Job[R]{Scan: scan, Store: s.Store, Label: s.Label}
	switch {
	case s.Next != nil:
		return sharded.CombineShare(ctx, s.Count, *s.Shard, s.Next)
	case s.Shard != nil:
		err := sharded.Run(ctx, *s.Shard)
		if errors.Is(err, shard.ErrDeferred) {
			return nil // An engine would only try it again.
		}
		return err
	case s.Engine != nil:
		missing, err := sharded.Check(ctx, s.Count)
		if err == nil {
			err = job.runOnEngine(ctx, missing)
		}
		if err != nil {
			return err
		}
	}
	start := time.Now()
	result, done, err := sharded.Combine(ctx, s.Count)
	if err != nil {
		return err
	}
	defer done()
	if job.Phases != nil {
		job.Phases.Combine = time.Since(start)
	}
	return show(result)
}

func (j *Job) runOnEngine(ctx context.Context, missing func(context.Context) ([]int, error)) (err error) {
	s, submit := j.Sharding, j.Sharding.Submit
	if submit.Bench, err = os.Executable(); err != nil {
		return err
	}
	bar := NewProgress(j.Stderr, s.Count, "shards")
	defer func() { _ = bar.Finish() }()
	shown := 0
	submit.Shards, submit.Missing = s.Count, missing
	submit.Progress = func(finished int) {
		_ = bar.Set(finished)
		// A log gets a line for each tenth.
		if !IsTerminal(j.Stderr) && 10*finished/s.Count > 10*shown/s.Count {
			fmt.Fprintf(j.Stderr, "bench: %d of %d shards have finished\n", finished, s.Count)
			shown = finished
		}
	}
	start := time.Now()
	if err := s.Engine.Run(ctx, submit); err != nil {
		return err
	}
	stored, err := shard.Inspect(ctx, s.Store, s.Count)
	if err == nil && stored.Started.After(start) {
		j.Phases = &record.Phases{Work: stored.Finished.Sub(stored.Started), Busy: stored.Busy}
	}
	return err
}
