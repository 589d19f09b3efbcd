package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/report"
)

func explainCommand(tasks taskList) *cobra.Command {
	lectures := slices.Sorted(maps.Keys(tasks.lectures()))
	topics := append(tasks.names(), lectures...)
	return &cobra.Command{
		Use:   "explain TASK|LECTURE [DIR]",
		Short: "Print a task's lessons or a lecture, with the figures of your run",
		Long: `Print a task's lessons: each idea, the lines that matter, what it costs and when it loses.
Given a run's folder, check every claim against it: holds here, not here, too close to call or not known.

A lecture takes one question: whole programs for each side, this machine's result, and the evidence.
Without DIR, it takes the result from the latest run in ` + resultsDir + ` that has it.`,
		Example: `  bench explain groupmax
  bench explain topip my-run
  bench explain read`,
		Args: cobra.MaximumNArgs(2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return topics, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || !slices.Contains(topics, args[0]) {
				return command.Usagef("name a task or a lecture: %s", strings.Join(topics, ", "))
			}
			topic, dirs := args[0], args[1:]
			if len(dirs) == 0 && slices.Contains(lectures, topic) {
				dirs = latestAnswering(topic)
			}
			r, err := tasks.load(dirs...)
			if err != nil {
				return err
			}
			return r.Explain(cmd.OutOrStdout(), topic)
		},
	}
}

// latestAnswering returns the folder of the latest run that has a lecture's result, if there is one.
func latestAnswering(lecture string) []string {
	entries, _ := os.ReadDir(resultsDir) // Without the folder there is no run either.
	for _, entry := range slices.Backward(entries) {
		dir := filepath.Join(resultsDir, entry.Name())
		if r, err := report.Load(nil, dir); err == nil && r.Answers(lecture) {
			return []string{dir}
		}
	}
	return nil
}
