package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/internal/spawn"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Config says where and how a plan is carried out.
type Config struct {
	// Out is the run's folder.
	Out string
	// Resume, if set, is the partial run to finish.
	Resume *record.Run
	// DataDir holds the fixtures. Scratch is an empty folder on the same disk.
	DataDir, Scratch string
	// Bench is the path of the program whose `do` command runs the strategies.
	Bench string
	// BaseVersion describes the program of [Selection.Against].
	BaseVersion string
	Seed        uint64
	// Count, if set, gives every contender a warm-up and this many samples, whatever the budget.
	Count int
	// Timeout limits each run.
	Timeout time.Duration
	// Hosts are kept out of the records, like this machine's own name, and so is whatever Redact takes out.
	Hosts    []string
	Redact   func(string) string
	Observer Observer

	// execute runs one command. Tests set it in place of [spawn.Run].
	execute func(context.Context, spawn.Command) (spawn.Exit, error)
}

// Observer is told how a run is getting on. It is never called during a timing.
type Observer interface {
	// Started is called once, with the time that the run is expected to take.
	Started(left time.Duration)
	// Case is called before a case is opened.
	Case(task, label string, left time.Duration)
	// Next is called before each run.
	Next(contender string, left time.Duration)
}

type runner struct {
	Config
	plan  *Plan
	run   *record.Run
	scrub func(string) string
	saved time.Time
}

// Run carries out the plan, saving its records as it goes. Unless it fails to
// start, it returns them even with an error: they then hold a partial run that can be resumed.
func (p *Plan) Run(ctx context.Context, config Config) (*record.Run, error) {
	r := &runner{Config: config, plan: p, run: p.blankRecord(config)}
	paths := append([]string{config.Scratch, filepath.Dir(config.Scratch), config.Bench, p.selection.Against}, p.selection.Inputs...)
	r.scrub = newScrubber(paths, config.Hosts, config.Redact)
	if r.execute == nil {
		r.execute = spawn.Run
	}
	r.run.Machine = machine.Describe(ctx, config.Scratch)
	if config.Resume != nil {
		if err := r.resume(config.Resume); err != nil {
			return nil, err
		}
	}
	r.Observer.Started(r.timeForOthers(nil))
	r.checkMachine()
	if err := errors.Join(os.MkdirAll(r.Out, 0o777), r.save()); err != nil {
		return nil, err
	}
	var err error
	for i := 0; i < len(p.tasks) && err == nil; i++ {
		err = r.runTask(ctx, p.tasks[i], r.run.Tasks[i])
	}
	r.run.Complete = err == nil
	// After a failure, such as a full disk, a second error would only repeat the first.
	if saveErr := r.save(); err == nil || ctx.Err() != nil {
		err = errors.Join(err, saveErr)
	}
	return r.run, err
}

func (r *runner) runTask(ctx context.Context, task plannedTask, recorded *record.Task) (err error) {
	env := &Env{DataDir: r.DataDir, TempDir: filepath.Join(r.Scratch, task.Name), Scale: r.plan.selection.Scale, Seed: r.Seed}
	if err := os.Mkdir(env.TempDir, 0o777); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, env.stopAll(), os.RemoveAll(env.TempDir)) }()
	for i, c := range task.cases {
		if recorded.Cases[i].Done {
			continue
		}
		current := &caseRun{runner: r, task: task.Task, recordedTask: recorded, Case: c, recorded: recorded.Cases[i], env: env}
		current.later = r.timeForOthers(current.recorded)
		r.Observer.Case(task.Name, c.label(), current.later+task.expected(c, r.Count))
		if err := current.measure(ctx); err != nil {
			return fmt.Errorf("%s %s: %w", task.Name, c.label(), err)
		}
		current.recorded.Done = true
		if err := r.save(); err != nil {
			return err
		}
	}
	return nil
}

// timeForOthers is about how long the unfinished cases other than this one will take.
func (r *runner) timeForOthers(this *record.Case) (left time.Duration) {
	for i, task := range r.plan.tasks {
		for j, c := range r.run.Tasks[i].Cases {
			if !c.Done && c != this {
				left += task.expected(task.cases[j], r.Count)
			}
		}
	}
	return left
}

func (r *runner) save() error {
	err := r.run.Save(r.Out)
	r.saved = time.Now()
	return err
}

// Failures counts the results in which one of our own contenders, or one in a race of commands alone, was wrong or crashed.
func Failures(run *record.Run) (n int) {
	for _, task := range run.Tasks {
		for _, c := range task.Cases {
			for _, r := range c.Results {
				counts := task.Best == "" || slices.Contains([]record.Kind{record.Strategy, record.Naive, record.Twin, record.Engine, record.Ceiling}, r.Kind)
				if counts && (r.Outcome == record.Wrong || r.Outcome == record.Crashed) {
					n++
				}
			}
		}
	}
	return n
}
