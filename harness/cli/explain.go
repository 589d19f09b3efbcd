package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
)

func explainCommand(tasks taskList) *cobra.Command {
	return &cobra.Command{
		Use:   "explain TASK [DIR]",
		Short: "Walk up a task's ladder of strategies, and check each lesson against your run",
		Long: `Print a task's lessons: each idea, the lines that matter, what it costs and when it loses.
Given a run's folder, check every claim against it: holds here, not here, too close to call or not known.`,
		Example: `  bench explain groupmax
  bench explain topip my-run`,
		Args: cobra.MaximumNArgs(2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return tasks.names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return command.Usagef("name a task: %s", strings.Join(tasks.names(), ", "))
			}
			if _, err := tasks.find(args[0]); err != nil {
				return err
			}
			r, err := tasks.load(args[1:]...)
			if err != nil {
				return err
			}
			return r.Explain(cmd.OutOrStdout(), args[0])
		},
	}
}
