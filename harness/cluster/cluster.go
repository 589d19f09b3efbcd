// Package cluster runs the shards of a job on Slurm or Spark. It links neither:
// it calls their own commands, and the engine places and watches the work.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

// Job is a command of `bench do`, to be run once for each shard.
type Job struct {
	// Bench is the program's path. Task and Args follow its `do`, with --shard between them.
	Bench, Task string
	Args        []string
	Shards      int
	// EngineArgs go to the command that submits the job.
	EngineArgs []string
	// SharedDir is a folder that the workers can write to.
	SharedDir string

	// Missing lists the shards, from 1, that have not finished.
	Missing func(context.Context) ([]int, error)
	// Progress is told how many have finished.
	Progress func(finished int)
}

// An Engine is a cluster's way of running jobs.
type Engine struct {
	Name string
	// Program submits a job, and install says how to get it.
	Program string
	install string
	// run has the engine try each of the shards, and waits for that. Its error ends the job.
	// Otherwise it returns what the workers said, for the case that some have failed.
	run func(ctx context.Context, job Job, shards []int) (log string, err error)
}

// Engines lists the engines that a job can run on.
func Engines() []Engine { return []Engine{slurm, spark} }

// Find returns the engine with that name.
func Find(name string) (Engine, error) {
	i := slices.IndexFunc(Engines(), func(e Engine) bool { return e.Name == name })
	if i < 0 {
		return Engine{}, fmt.Errorf("there is no engine %q; the engines are slurm and spark", name)
	}
	return Engines()[i], nil
}

// Check returns an error that says what to install, if the engine's program is missing.
func (e Engine) Check() error {
	if _, err := exec.LookPath(e.Program); err != nil {
		return fmt.Errorf("%s is not on the PATH; %s", e.Program, e.install)
	}
	return nil
}

// mostAttempts is how often a shard is submitted.
const mostAttempts = 3

// Run submits the shards that are missing, and again those that fail. When ctx ends, it cancels the engine's job.
func (e Engine) Run(ctx context.Context, job Job) error {
	var log string
	for attempt := 0; ; attempt++ {
		missing, err := job.Missing(ctx)
		switch {
		case err != nil || len(missing) == 0:
			return err
		case attempt == mostAttempts:
			return fmt.Errorf("%d of %d shards failed on %s, %d times over: %s", len(missing), job.Shards, e.Name, mostAttempts, errorLines(log))
		}
		if err := e.Check(); err != nil {
			return err
		}
		stop := job.watch(ctx)
		log, err = e.run(ctx, job, missing)
		stop()
		if ctx.Err() != nil {
			return errors.Join(ctx.Err(), err)
		}
		if err != nil {
			return err
		}
	}
}

// watch reports progress until stop is called.
func (job Job) watch(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for start := time.Now(); pause(ctx, start, time.Second) == nil; {
			if missing, err := job.Missing(ctx); err == nil {
				job.Progress(job.Shards - len(missing))
			}
		}
	})
	return func() { cancel(); watcher.Wait() }
}

// pause waits for a twentieth of the time since start, so that a long job seldom troubles the engine or the store.
func pause(ctx context.Context, start time.Time, least time.Duration) error {
	const longest = 30 * time.Second
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(min(max(time.Since(start)/20, least), longest)):
		return nil
	}
}

// errorLines picks from a log the message of a bench that failed, or else its last lines.
func errorLines(log string) string {
	if _, message, found := strings.Cut(log, "bench: "); found {
		message, _, _ = strings.Cut(message, "\n")
		return message
	}
	lines := slices.DeleteFunc(strings.Split(log, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "\tat ") || strings.Contains(line, " INFO ")
	})
	if len(lines) == 0 {
		return "the workers left no message; they must see this folder and this program at the same paths"
	}
	const shown = 5
	return strings.Join(lines[max(0, len(lines)-shown):], "\n")
}

// tempDir makes a folder in parent, and returns what removes it.
func tempDir(parent string) (dir string, remove func(), err error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", nil, err
	}
	dir, err = os.MkdirTemp(parent, ".bench-job-")
	return dir, func() { _ = os.RemoveAll(dir) }, err // What stays is only clutter.
}
