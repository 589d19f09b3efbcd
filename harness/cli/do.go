package cli

import (
	"context"
	"errors"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/internal/child"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// doCommand is `bench do`. Line is the whole command line, from which shards get theirs.
func doCommand(tasks taskList, line []string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "do TASK",
		Short:   "Do one task for real, with the best strategy or a named one",
		Example: "  bench do topip access.log -k 10",
	}
	for _, task := range tasks {
		do, run := task.Do()
		if command.AllowsShards(do) {
			run = withShards(do, line, run)
		}
		cmd.AddCommand(jobCommand(named(do, task), run))
	}
	cmd.AddCommand(ceilingCommand(tasks), naiveCommand(tasks))
	return tasks.asParent(cmd)
}

// ceilingCommand is how the harness runs a task's ceiling in a fresh process.
func ceilingCommand(tasks taskList) *cobra.Command {
	cmd := &cobra.Command{
		Use:     harness.CeilingName + " TASK ARG...",
		Short:   "Only read or copy a task's bytes",
		Example: "  bench do ceiling groupmax ticks.csv",
		Args:    cobra.MinimumNArgs(1),
		Hidden:  true,
	}
	return jobCommand(cmd, func(ctx context.Context, job *command.Job, args []string) error {
		task, err := tasks.find(args[0])
		if err != nil {
			return err
		}
		if task.Ceiling == nil {
			return command.Usagef("%s has no ceiling", task.Name)
		}
		return task.Ceiling(ctx, job.Stdin, job.Workers, args[1:])
	})
}

// naiveCommand is how the harness runs a task's naive program in a fresh process.
func naiveCommand(tasks taskList) *cobra.Command {
	cmd := &cobra.Command{
		Use:     harness.NaiveName + " TASK ARG...",
		Short:   "Do a task as a beginner would",
		Example: "  bench do naive topip addresses.txt",
		Args:    cobra.MinimumNArgs(1),
		Hidden:  true,
	}
	return jobCommand(cmd, func(_ context.Context, _ *command.Job, args []string) error {
		task, err := tasks.find(args[0])
		if err != nil {
			return err
		}
		if task.Naive == nil {
			return command.Usagef("%s has no naive program", task.Name)
		}
		signal.Reset() // It knows no context, so an interrupt has to end the process.
		return task.Naive(args[1:], cmd.OutOrStdout())
	})
}

// jobCommand gives cmd the flags that all tasks share, and makes it call run.
func jobCommand(cmd *cobra.Command, run command.Runner) *cobra.Command {
	var (
		job                   command.Job
		statsFile, profileDir string
	)
	flags := cmd.Flags()
	flags.StringVar(&job.Strategy, "strategy", "", "strategy `NAME` from 'bench list'; axes left out keep their default")
	flags.IntVar(&job.Workers, "workers", 0, "use `N` workers (default: one per core)")
	flags.BoolVar(&job.JSON, "json", false, "print the result as JSON")
	flags.StringVar(&statsFile, "stats", "", "write rows, peak memory, allocations and GC work to `FILE` as JSON")
	flags.StringVar(&profileDir, "profile", "", "write CPU, heap, mutex and block profiles into `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := option.AtMost("Workers", job.Workers, blocks.MaxWorkers); err != nil {
			return err
		}
		ctx := cmd.Context()
		job.Stdin, job.Stdout, job.Stderr = cmd.InOrStdin(), command.Interruptible(ctx, cmd.OutOrStdout()), cmd.ErrOrStderr()
		job.Spell = command.Speller(flags)
		err := withStats(statsFile, &job, func() error {
			return withProfiles(profileDir, func() error { return run(ctx, &job, args) })
		})
		if err != nil && job.Committed() {
			job.Notef("the job is done, but reporting on it failed: %w", err)
			return nil
		}
		return err
	}
	return cmd
}

// withStats runs a job, and then writes its figures to path, unless that is empty.
func withStats(path string, job *command.Job, run func() error) error {
	if path == "" {
		return run()
	}
	if err := child.Reserve(path); err != nil {
		return command.Usagef("--stats: %w", err)
	}
	err := run()
	stats := child.Stats{Rows: job.Rows, TempBytes: job.TempBytes, Notes: job.Notes(), Strategy: job.Resolved, Phases: job.Phases}
	switch {
	case job.OverMemory:
		stats.Declined = record.OverMemory
	case errors.Is(err, axis.ErrUnavailable):
		stats.Declined = record.Unavailable
	}
	return errors.Join(err, stats.Save(path))
}

// withProfiles runs a job under the profiler, unless dir is empty.
func withProfiles(dir string, run func() error) error {
	if dir == "" {
		return run()
	}
	stop, err := child.StartProfiles(dir)
	if err != nil {
		return err
	}
	err = run()
	return errors.Join(err, stop())
}
