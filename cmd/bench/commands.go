package main

import "github.com/spf13/cobra"

// rootCommand returns the tree of commands that args may need.
func rootCommand(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "bench",
		Short: "Run big-file jobs, and measure the ways of doing them",
		Example: `  bench all
  bench do groupmax ticks.csv --key InstrumentID --value Volume`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(doCommand(taskCommands()...))
	if len(args) > 0 && args[0] == "do" {
		return root // Building the rest would take longer than a small job does.
	}
	root.AddCommand(
		allCommand(),
		runCommand(),
		genCommand(),
		listCommand(),
		reportCommand(),
		recommendCommand(),
		compareCommand(),
		explainCommand(),
		serveCommand(),
		cleanCommand(),
		versionCommand(),
	)
	return root
}
