package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"
)

// rootCommand returns the tree of commands that args may need.
func rootCommand(stdout io.Writer, args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "bench",
		Short: "Run big-file jobs, and measure the ways of doing them",
		Example: `  bench all
  bench do groupmax ticks.csv --key InstrumentID --value Volume`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(stdout) // The completion commands keep the writer that they find.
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
	root.InitDefaultHelpCmd()
	builtIn(root, "help").Example = "  bench help do topip"
	addCompletion(root)
	return root
}

// builtIn returns a command that cobra has added to root.
func builtIn(root *cobra.Command, name string) *cobra.Command {
	commands := root.Commands()
	return commands[slices.IndexFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == name })]
}

// walk visits cmd and every command under it.
func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		walk(sub, visit)
	}
}
