package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
)

func runCommand(tasks taskList) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run TASK",
		Short: "Time one task, with your choice of strategies, settings, data and rivals",
		Example: `  bench run groupmax --size 100MB,1GB --workers 1,2
  bench run groupmax --input my.csv --key station --value temperature
  bench run topip --strategy default --cmd 'mine=./count-ips {input}'`,
	}
	for _, task := range tasks {
		do, _ := task.Do()
		cmd.AddCommand(runTaskCommand(task, do))
	}
	return tasks.asParent(cmd)
}

// runTaskCommand is `bench run TASK`. It also takes the flags of do, which is `bench do TASK`, to describe the user's own data.
func runTaskCommand(task harness.Task, do *cobra.Command) *cobra.Command {
	doFlags := do.Flags()
	var (
		b                benchmark
		inputs, commands []string
	)
	cmd := &cobra.Command{
		Use:   task.Name,
		Short: task.Summary,
		Long: `Time ` + task.Name + `. A LIST is parted by commas, and every combination of the lists is timed.

A PATTERN is a strategy's name in which values may be globs. As in 'bench do', the axes left out
keep their default, unless --matrix is given. It may also be "default" or "ladder".

With --input, describe your data by the flags of 'bench do ` + task.Name + `'.
Every contender must then agree with the simplest strategy that finishes.`,
		Example: fmt.Sprintf(`  bench run %[1]s --strategy ladder --workers 1,2
  bench run %[1]s --strategy default --cmd 'mine=./my-program {input} {output}'`, task.Name),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := b.enter(inputs, commands); err != nil {
				return err
			}
			return b.run(cmd, []harness.Task{task})
		},
	}
	b.addTaskFlags(cmd, doFlags.Lookup("db") != nil)
	flags := cmd.Flags()
	flags.StringSliceVar(&b.Strategies, "strategy", nil, "time only the strategies that match `PATTERN` (a list too)")
	flags.StringSliceVar(&b.Cases, "case", nil, "time only the cases with this `NAME` (a glob, a list too)")
	flags.StringArrayVar(&inputs, "input", nil, "time your own file or folder at `PATH`; repeat it for several")
	flags.StringArrayVar(&commands, "cmd", nil, "enter your own program as `NAME=COMMAND`, with {input} and {output}; may be repeated")
	addSweepFlags(flags, &b.Sweep, task)
	if command.AllowsShards(do) {
		flags.Var(listOf(&b.Engines, engineName), "on", "also run the default strategy on each engine in `LIST`: slurm, spark")
		flags.Var(listOf(&b.Shards, amount[int]), "shards", "with --on, split the input into each number of shards in `LIST` (default 2,16)")
		flags.StringArrayVar(&b.EngineArgs, "engine-arg", nil, "with --on, give sbatch or spark-submit this `ARG`; may be repeated")
	}
	doFlags.VisitAll(func(f *pflag.Flag) {
		// The harness decides where results and temporary files go, and in which form.
		if flags.Lookup(f.Name) == nil && !slices.Contains([]string{"output", "temp-dir"}, f.Name) {
			relayed := flags.VarPF(relay{f.Value, f.Name, &b.Flags}, f.Name, f.Shorthand, f.Usage)
			relayed.NoOptDefVal = f.NoOptDefVal
			relayed.DefValue = strings.TrimPrefix(f.DefValue, "[]") // An empty list is no default worth showing.
		}
	})
	return cmd
}

// relay is a flag of `bench do` that is checked here and then handed on as it was written.
type relay struct {
	pflag.Value
	name string
	to   *[]string
}

func (r relay) Set(text string) error {
	*r.to = append(*r.to, "--"+r.name+"="+text)
	return r.Value.Set(text)
}

// enter takes the values of --input and --cmd.
func (b *benchmark) enter(inputs, commands []string) (err error) {
	if b.Commands, err = parseCommands(commands); err != nil {
		return command.Usagef("--cmd: %w", err)
	}
	if len(commands) > 0 && len(inputs) > 1 {
		return command.Usagef("--cmd has one {input}, so it needs a single --input")
	}
	b.Inputs, err = resolveInputs(inputs)
	return err
}

func parseCommands(texts []string) ([]harness.Command, error) {
	var commands []harness.Command
	taken := []string{harness.NaiveName, harness.TwinName, harness.CeilingName}
	for _, text := range texts {
		parsed, err := harness.ParseCommand(text)
		if err != nil {
			return nil, err
		}
		if slices.Contains(taken, parsed.Name) {
			return nil, fmt.Errorf("the name %s is taken; choose another", parsed.Name)
		}
		commands, taken = append(commands, parsed), append(taken, parsed.Name)
	}
	return commands, nil
}

// resolveInputs makes the paths absolute, since contenders run in folders of their own.
func resolveInputs(paths []string) ([]string, error) {
	var resolved []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, command.Usagef("--input %s can be read only once, and a benchmark reads it many times; save it to a file first", path)
		}
		if err != nil {
			return nil, err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		resolved = append(resolved, path)
	}
	return resolved, nil
}
