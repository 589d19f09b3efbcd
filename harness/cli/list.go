package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
)

func listCommand(tasks taskList) *cobra.Command {
	var names bool
	cmd := &cobra.Command{
		Use:   "list [TASK]",
		Short: "List the tasks and peers, or one task's strategies and cases",
		Example: `  bench list
  bench list groupmax
  bench list groupmax --names`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return tasks.names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			var text bytes.Buffer
			if len(args) == 0 {
				listTasks(cmd.Context(), &text, tasks, names)
			} else if task, err := tasks.find(args[0]); err != nil {
				return err
			} else if names {
				listNames(&text, task)
			} else {
				describeTask(&text, task)
			}
			columns := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			_, err := text.WriteTo(columns)
			return cmp.Or(err, columns.Flush())
		},
	}
	cmd.Flags().BoolVar(&names, "names", false, "print only names, one a line: those of the strategies that run here, as --strategy takes them")
	return cmd
}

func listTasks(ctx context.Context, w io.Writer, tasks taskList, onlyNames bool) {
	if onlyNames {
		for _, task := range tasks {
			fmt.Fprintln(w, task.Name)
		}
		return
	}
	fmt.Fprintln(w, "Tasks ('bench list TASK' shows the strategies):")
	for _, task := range tasks {
		fmt.Fprintf(w, "  %s\t%s\t%d strategies\n", task.Name, task.Summary, len(task.Strategies.All()))
	}
	fmt.Fprintln(w, "\nPeers:")
	for _, tool := range peer.All() {
		found, err := tool.Find(ctx)
		if err != nil {
			fmt.Fprintf(w, "  %s\t%v\n", tool.Name, err)
		} else {
			fmt.Fprintf(w, "  %s\t%s\n", tool.Name, cmp.Or(found.Version, "installed"))
		}
	}
}

func listNames(w io.Writer, task harness.Task) {
	for _, name := range task.Strategies.All() {
		if _, err := task.Strategies.Parse(name); err == nil {
			fmt.Fprintln(w, name)
		}
	}
}

func describeTask(w io.Writer, task harness.Task) {
	space := task.Strategies
	fmt.Fprintf(w, "%s: %s\n\nAxes, simplest value first (--names lists every combination):\n", task.Name, task.Summary)
	for _, a := range space.Every() {
		fmt.Fprintf(w, "  %s\t%s\n", a.Key(), strings.Join(a.Names(), ", "))
		for _, value := range a.Names() {
			if why := a.Lacks(value); why != "" {
				fmt.Fprintf(w, "\tunavailable here: %s %s\n", value, why)
			}
		}
	}
	fmt.Fprintln(w, "\nLadder:")
	for i, name := range space.Ladder {
		if name == space.Best {
			name += " (default)"
		}
		fmt.Fprintf(w, "  %d\t%s\n", i+1, name)
	}
	listCases(w, "Cases", task.Cases)
	listCases(w, "Cases with --shapes", task.Shapes)
}

func listCases(w io.Writer, title string, cases func(harness.Request) []harness.Case) {
	if cases == nil {
		return
	}
	fmt.Fprintf(w, "\n%s, at the small scale:\n", title)
	for _, c := range cases(harness.Request{Scale: harness.Small}) {
		fmt.Fprintf(w, "  %s\t%s\n", c.Name, c.Params)
	}
}
