package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/report"
)

func recommendCommand(tasks taskList) *cobra.Command {
	var limits report.Limits
	cmd := &cobra.Command{
		Use:   "recommend DIR",
		Short: "Name the fastest verified strategy for each task, within your limits",
		Long: `Name the fastest verified strategy for each task of a run, with its margin, the runner-up,
and the command that was timed. The default keeps its place unless another is faster, or ties
and needs under half its memory. Where the run cannot answer, it says which run would;
if it can answer for no task, the exit status is 1.`,
		Example: `  bench recommend my-run
  bench recommend my-run --task topip --max-memory 256MB`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case !slices.Contains([]string{"", "hot", "cold"}, limits.Cache):
				return command.Usagef("--cache is hot or cold")
			case limits.Workers < 0:
				return command.Usagef("--workers must be 1 or more")
			case limits.Task != "":
				if _, err := tasks.find(limits.Task); err != nil {
					return err
				}
			}
			r, err := tasks.load(args[0])
			if err != nil {
				return err
			}
			answered, err := r.Recommend(cmd.OutOrStdout(), limits)
			if err == nil && !answered {
				return errors.New("this run cannot answer that")
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&limits.Task, "task", "", "advise on this `TASK` only")
	flags.StringVar(&limits.Case, "case", "", "judge by the case of this `NAME`, as the tables give it (default: the task's first)")
	flags.Var((*command.ByteSize)(&limits.MaxMemory), "max-memory", "only strategies whose peak resident size stayed within this")
	flags.IntVar(&limits.Workers, "workers", 0, "judge by results with `N` workers")
	flags.StringVar(&limits.Cache, "cache", "", "judge by results with a `hot|cold` page cache (default: as the task's first case)")
	return cmd
}
