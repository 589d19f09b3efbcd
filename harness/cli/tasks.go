package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
)

// taskList holds the program's tasks, in the order that `bench all` runs them.
type taskList []harness.Task

func (tasks taskList) names() []string {
	names := make([]string, len(tasks))
	for i, task := range tasks {
		names[i] = task.Name
	}
	return names
}

func (tasks taskList) find(name string) (harness.Task, error) {
	for _, task := range tasks {
		if task.Name == name {
			return task, nil
		}
	}
	return harness.Task{}, command.Usagef("there is no task %q; the tasks are %s", name, strings.Join(tasks.names(), ", "))
}

// asParent makes cmd say what is wrong when none of its subcommands is named, whatever flags follow.
func (tasks taskList) asParent(cmd *cobra.Command) *cobra.Command {
	cmd.FParseErrWhitelist.UnknownFlags = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return command.Usagef("name a task: %s", strings.Join(tasks.names(), ", "))
		}
		_, err := tasks.find(args[0])
		return cmp.Or(err, command.Usagef("the task %s has no '%s'", args[0], cmd.CommandPath()))
	}
	return cmd
}

// named fills in the name and summary that a task's command leaves out.
func named(cmd *cobra.Command, task harness.Task) *cobra.Command {
	cmd.Use, cmd.Short = cmp.Or(cmd.Use, task.Name), cmp.Or(cmd.Short, task.Summary)
	return cmd
}
