package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/grade"
)

// studentName is the row of the program that is checked.
const studentName = "yours"

func checkCommand(tasks taskList) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check TASK --cmd COMMAND",
		Short:   "Mark your own program on graded inputs, and place it on the ladder",
		Example: `  bench check groupmax --cmd './my-program {input}'`,
	}
	var names []string
	for _, task := range tasks {
		if task.Exercise != nil {
			cmd.AddCommand(checkTaskCommand(task, tasks.lectures()))
			names = append(names, task.Name)
		}
	}
	cmd.FParseErrWhitelist.UnknownFlags = true
	cmd.RunE = func(*cobra.Command, []string) error {
		return command.Usagef("name a task that has graded inputs: %s; for another, 'bench run TASK --cmd' checks and times your program", cmp.Or(strings.Join(names, ", "), "none has"))
	}
	return cmd
}

func checkTaskCommand(task harness.Task, lectures map[string]string) *cobra.Command {
	var b benchmark
	var line string
	var only []string
	cmd := &cobra.Command{
		Use:   task.Name + " --cmd COMMAND",
		Short: task.Summary,
		Long: task.Exercise.Job + `

{input} stands for the input's path. The program writes to standard output, or to {output}.
For each level that it fails, you get the smallest failing input with the expected and the actual
output, and the exit status is 1. A program that passes them all is timed against the ladder.`,
		Example: fmt.Sprintf("  bench check %s --cmd './my-program {input}'", task.Name),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			program, err := harness.ParseCommand(studentName + "=" + line)
			if err != nil || !strings.Contains(line, "{input}") {
				return command.Usagef("name your program and its input, as in --cmd './my-program {input}'")
			}
			args, _ := program.Args("", "")
			if _, err := exec.LookPath(args[0]); err != nil {
				return fmt.Errorf("your program cannot be started: %w", err)
			}
			b.Commands, b.Strategies, b.NoPeers = []harness.Command{program}, []string{"ladder"}, true
			if err := b.settle(cmd); err != nil {
				return err
			}
			levels, err := levelsNamed(task.Exercise.Levels, only)
			if err != nil {
				return err
			}
			if err := b.gradeLevels(cmd.Context(), cmd.OutOrStdout(), task, levels); err != nil || len(only) > 0 {
				return err
			}
			return b.placeOnLadder(cmd, task, lectures)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&line, "cmd", "", "your program's `COMMAND`, with {input}")
	flags.StringSliceVar(&only, "level", nil, "try only the level with this `NAME` (a list too), and time nothing")
	flags.StringVar((*string)(&b.Scale), "scale", string(harness.Small), "the `SCALE` of the input that it is timed on: smoke, small or full")
	flags.DurationVar(&b.config.Timeout, "timeout", 0, "stop any one run after this `TIME` (default: by scale, from 1m to 30m)")
	flags.StringVar(&b.config.Out, "out", "", "write the timing's results into `DIR` (default: a new folder in "+resultsDir+")")
	flags.StringVar(&b.config.DataDir, "data-dir", "", "keep the inputs in `DIR` (default: bulkbench in your cache folder)")
	b.config.Seed = 1
	return cmd
}

func levelsNamed(all []harness.Level, only []string) ([]harness.Level, error) {
	var names []string
	for _, level := range all {
		names = append(names, level.Name)
	}
	for i, name := range only {
		name = strings.ReplaceAll(name, "-", " ")
		only[i] = name
		if !slices.Contains(names, name) {
			return nil, command.Usagef("there is no level %q; the levels are %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(l harness.Level) bool { return len(only) > 0 && !slices.Contains(only, l.Name) }), nil
}

func (b *benchmark) gradeLevels(ctx context.Context, stdout io.Writer, task harness.Task, levels []harness.Level) (err error) {
	scratch, discard, err := datagen.Cache{Dir: b.config.DataDir}.Scratch(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, discard()) }()
	grader := grade.Grader{Bench: b.config.Bench, Task: task, Program: b.Commands[0], Dir: scratch, Timeout: b.config.Timeout}
	failed := 0
	for _, level := range levels {
		switch failure, err := grader.Grade(ctx, level); {
		case errors.Is(err, grade.ErrNoCap):
			fmt.Fprintf(stdout, "skip  %s: %v\n", level.Name, err)
		case err != nil:
			return err
		case failure == nil:
			fmt.Fprintln(stdout, "pass ", level.Name)
		default:
			failed++
			if err := showFailure(stdout, task, level, failure); err != nil {
				return err
			}
		}
	}
	if failed > 0 {
		return fmt.Errorf("levels failed: %d of %d; start with the first, since one mistake can fail several", failed, len(levels))
	}
	return nil
}

// showFailure also saves the failing input, for the student to run their program on.
func showFailure(stdout io.Writer, task harness.Task, level harness.Level, failure *grade.Failure) error {
	fmt.Fprintf(stdout, "FAIL  %s: %s\n      %s\n%s", level.Name, command.Printable(failure.Cause), level.Hint, failure.Details())
	if failure.Input == nil {
		return nil
	}
	path := filepath.Join(resultsDir, "failing-inputs", task.Name+"-"+strings.ReplaceAll(level.Name, " ", "-")+".txt")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, failure.Input, 0o666)); err != nil {
		return err
	}
	fmt.Fprintln(stdout, "      the input is saved as", path)
	return nil
}

func (b *benchmark) placeOnLadder(cmd *cobra.Command, task harness.Task, lectures map[string]string) error {
	task.Cases = func(r harness.Request) []harness.Case { return []harness.Case{task.Exercise.Case(r.Scale)} }
	task.Ceiling = nil
	b.config.Count = 5 // However slow the program is, it needs enough samples for a verdict.
	plan, err := harness.NewPlan(taskList{task}, b.Selection)
	if err != nil {
		return err
	}
	run, err := b.measure(cmd.Context(), plan, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	table, stdout := analysis.Combine(&analysis.Run{Run: run}).Tables()[0], cmd.OutOrStdout()
	yours := table.Row(studentName)
	if !yours.Finished() {
		return fmt.Errorf("on the input that it is timed on, your program's outcome is %q: %s", yours.Outcome, yours.Detail)
	}
	fmt.Fprintln(stdout)
	printRow := func(label, name string) {
		if row := table.Row(name); row != nil && row.Finished() {
			fmt.Fprintf(stdout, "%-7s %8.1f ms (n=%d)  %s\n", label, 1000*row.Seconds(), len(row.Time), name)
		}
	}
	printRow("start", harness.NaiveName)
	for i, rung := range task.Strategies.Ladder {
		printRow(fmt.Sprint("rung ", i+1), rung)
	}
	printRow("", studentName)
	fmt.Fprintf(stdout, "\n%s\n", nextStep(task, grade.RungReached(table, yours), lectures))
	if naive := table.Row(harness.NaiveName); naive != nil && naive.Finished() {
		fmt.Fprintf(stdout, "It takes %.2f× the time of the naive program.\n", yours.Seconds()/naive.Seconds())
	}
	if b.Scale == harness.Smoke {
		fmt.Fprintln(stdout, "At the smoke scale, starting a process takes most of the time. For a rung that means something, leave out --scale.")
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "bench: for the full tables, run bench report", b.config.Out)
	return nil
}

func nextStep(task harness.Task, reached int, lectures map[string]string) string {
	ladder := task.Strategies.Ladder
	switch reached {
	case 0:
		return "Your program does not reach rung 1 yet. Next lesson: bench explain " + task.Name
	case len(ladder):
		return fmt.Sprintf("Your program reaches rung %d, the top of the ladder.", reached)
	}
	ideas, lesson := analysis.ChangedChoices(ladder[reached-1], ladder[reached]), task.Name
	for _, idea := range slices.Backward(ideas) {
		if axis, _, _ := strings.Cut(idea, "="); lectures[axis] != "" {
			lesson = axis
		}
	}
	return fmt.Sprintf("Your program reaches rung %d of %d. The next rung adds %s. Next lesson: bench explain %s",
		reached, len(ladder), strings.Join(ideas, " and "), lesson)
}
