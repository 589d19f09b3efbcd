package cli

import (
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness"
)

// Commands returns the whole tree of commands, as a program that writes manual pages would need it.
func Commands(tasks ...harness.Task) *cobra.Command { return newRoot(tasks, os.Stdout, nil) }

// newRoot returns the tree of commands that args may need.
func newRoot(tasks taskList, stdout io.Writer, args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "bench",
		Short: "Run big-file jobs, and measure the ways of doing them",
		Example: `  bench all
  bench do groupmax ticks.csv --key InstrumentID --value Volume`,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetOut(stdout) // The completion commands keep the writer that they find.
	root.AddCommand(doCommand(tasks, args))
	if len(args) > 0 && args[0] == "do" {
		return root // Building the rest would take longer than a small job does.
	}
	root.AddCommand(
		allCommand(tasks),
		runCommand(tasks),
		raceCommand(),
		combineCommand(tasks),
		checkCommand(tasks),
		genCommand(tasks),
		listCommand(tasks),
		reportCommand(tasks),
		recommendCommand(tasks),
		compareCommand(),
		explainCommand(tasks),
		cleanCommand(),
		versionCommand(),
	)
	for _, task := range tasks {
		for _, own := range task.Commands {
			root.AddCommand(own())
		}
	}
	root.InitDefaultHelpCmd()
	builtIn(root, "help").Example = "  bench help do topip"
	addCompletion(root, tasks)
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
