package cli

import (
	"github.com/spf13/cobra"
)

func allCommand(tasks taskList) *cobra.Command {
	var b benchmark
	cmd := &cobra.Command{
		Use:   "all",
		Short: "Time, verify and profile every task's strategies beside its peers",
		Long: `Generate the fixtures, then time each task's ladder from the naive strategy to the best,
every one-axis change from the best, and the peers that are installed. Every run's output is checked.

On two cores, smoke takes half a minute and only shows that everything works, small takes five
minutes, and full up to two hours, on fixtures of 10 GB. Ctrl-C keeps what has been measured.`,
		Example: `  bench all
  bench all --scale full --out my-run
  bench all --out my-run --resume
  bench all --shapes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return b.run(cmd, tasks) },
	}
	b.addTaskFlags(cmd, true)
	return cmd
}
