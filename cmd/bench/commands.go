package main

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bench",
		Short: "Run big-file jobs, and measure the ways of doing them",
		Example: `  bench all
  bench do groupmax ticks.csv --key InstrumentID --value Volume`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		allCommand(),
		runCommand(),
		genCommand(),
		listCommand(),
		doCommand(taskCommands()...),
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
