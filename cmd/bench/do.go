package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/child"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/suite"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

func doCommand(tasks ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "do TASK",
		Short:   "Do one task for real, with the best strategy or a named one",
		Example: "  bench do topip access.log -k 10",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("name a task") },
	}
	cmd.AddCommand(tasks...)
	cmd.AddCommand(ceilingCommand())
	return cmd
}

// taskCommands returns a new `bench do` command for each task.
func taskCommands() []*cobra.Command {
	return []*cobra.Command{groupmaxCommand(), ticksCommand(), topipCommand(), mergeCommand(), loadCommand(), exportCommand()}
}

// ceilingCommand is how the harness runs a task's ceiling in a fresh process.
func ceilingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     harness.CeilingName + " TASK ARG...",
		Short:   "Only read or copy a task's bytes",
		Example: "  bench do ceiling groupmax ticks.csv",
		Args:    cobra.MinimumNArgs(1),
		Hidden:  true,
	}
	return taskCommand(cmd, func(ctx context.Context, j *job, args []string) error {
		task, err := suite.Find(args[0])
		if err != nil {
			return usageError{err}
		}
		if task.Ceiling == nil {
			return usagef("%s has no ceiling", task.Name)
		}
		return task.Ceiling(ctx, j.stdin, j.workers, args[1:])
	})
}

// job is what every task of `bench do` is given, and what it reports back.
type job struct {
	strategy              string
	workers               int
	json                  bool
	statsFile, profileDir string

	stdin          io.Reader
	stdout, stderr io.Writer

	// The task sets these for --stats.
	rows      int64
	tempBytes int64
	notes     []string
	// overMemory says that the task's error means the job outgrew --memory.
	overMemory bool
}

// taskCommand gives cmd the flags that all tasks share, and makes it call do.
func taskCommand(cmd *cobra.Command, do func(ctx context.Context, j *job, args []string) error) *cobra.Command {
	var j job
	flags := cmd.Flags()
	flags.StringVar(&j.strategy, "strategy", "", "strategy `NAME` from 'bench list'; axes left out keep their default")
	flags.IntVar(&j.workers, "workers", 0, "use `N` workers (default: one per core)")
	flags.BoolVar(&j.json, "json", false, "print the result as JSON")
	flags.StringVar(&j.statsFile, "stats", "", "write rows, peak memory, allocations and GC work to `FILE` as JSON")
	flags.StringVar(&j.profileDir, "profile", "", "write CPU and heap profiles into `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if j.workers < 0 || j.workers > blocks.MaxWorkers {
			return usagef("--workers must be from 1 to %d", blocks.MaxWorkers)
		}
		if j.statsFile != "" && !child.Replaceable(j.statsFile) {
			return usagef("--stats names the file to write, and %s holds something else; choose another name", j.statsFile)
		}
		j.stdin, j.stdout, j.stderr = cmd.InOrStdin(), interruptible(cmd.Context(), cmd.OutOrStdout()), cmd.ErrOrStderr()
		if j.profileDir != "" {
			stop, startErr := child.StartProfiles(j.profileDir)
			if startErr != nil {
				return startErr
			}
			defer func() { err = errors.Join(err, stop()) }()
		}
		err = do(cmd.Context(), &j, args)
		if j.statsFile == "" {
			return err
		}
		return errors.Join(err, j.stats(err).Save(j.statsFile))
	}
	return cmd
}

// stats describes a job that ended with err.
func (j *job) stats(err error) child.Stats {
	stats := child.Stats{Rows: j.rows, TempBytes: j.tempBytes, Notes: j.notes}
	switch {
	case j.overMemory:
		stats.Declined = record.OverMemory
	case errors.Is(err, axis.ErrUnavailable):
		stats.Declined = record.Unavailable
	}
	return stats
}

// notef tells the user something that is not part of the result.
func (j *job) notef(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	j.notes = append(j.notes, note)
	fmt.Fprintln(j.stderr, "bench:", note)
}

func (j *job) printJSON(result any) error { return jsonEncoder(j.stdout).Encode(result) }

func jsonEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
