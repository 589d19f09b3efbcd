package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness"
)

// addCompletion adds `bench completion`, and tells shells the values that flags take.
func addCompletion(root *cobra.Command, tasks taskList) {
	root.InitDefaultCompletionCmd()
	completion := builtIn(root, "completion")
	for _, shell := range completion.Commands() {
		shell.Example = "  " + map[string]string{
			"bash":       "source <(bench completion bash)",
			"zsh":        "source <(bench completion zsh)",
			"fish":       "bench completion fish | source",
			"powershell": "bench completion powershell | Out-String | Invoke-Expression",
		}[shell.Name()]
	}
	completion.Example = "  source <(bench completion bash)"

	oneOf := func(words ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	}
	byFlag := map[string]cobra.CompletionFunc{
		"strategy": tasks.completeStrategy,
		"case":     tasks.completeCase,
		"task":     oneOf(tasks.names()...),
		"scale":    oneOf(string(harness.Smoke), string(harness.Small), string(harness.Full)),
		"cache":    oneOf("hot", "cold"),
	}
	walk(root, func(cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if complete := byFlag[f.Name]; complete != nil {
				_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // It fails only for a flag that is missing or has one.
			}
		})
	})
}

// completeStrategy completes one choice at a time, on the axes that the name does not have yet.
func (tasks taskList) completeStrategy(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	task, err := tasks.find(cmd.Name())
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	settled := typed[:strings.LastIndexAny(typed, "/,")+1]
	chosen := settled[strings.LastIndexByte(settled, ',')+1:]
	if chosen == "" && cmd.Parent().Name() == "run" {
		names = append(names, settled+"default", settled+"ladder")
	}
	for _, a := range task.Strategies.Every() {
		for _, value := range a.Names() {
			if a.Lacks(value) == "" && !strings.Contains("/"+chosen, "/"+a.Key()+"=") {
				names = append(names, settled+a.Key()+"="+value)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeCase offers the cases of `bench run TASK`, at the scale given so far.
func (tasks taskList) completeCase(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if task, err := tasks.find(cmd.Name()); err == nil {
		cases := task.Cases
		if cmd.Flags().Changed("shapes") {
			cases = task.Shapes
		}
		if cases == nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		for _, c := range cases(harness.Request{Scale: harness.Scale(cmd.Flag("scale").Value.String())}) {
			names = append(names, c.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
}
