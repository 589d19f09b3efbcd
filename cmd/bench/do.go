package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func doCommand(tasks ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "do TASK",
		Short:   "Do one task for real, with the best strategy or a named one",
		Example: "  bench do topip access.log -k 10",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("name a task") },
	}
	cmd.AddCommand(tasks...)
	return cmd
}

// job is what every task of `bench do` is given, and what it reports back.
type job struct {
	strategy string
	workers  int
	json     bool

	stdin          io.Reader
	stdout, stderr io.Writer

	// The task sets these for --stats.
	rows      int64
	tempBytes int64
	notes     []string
}

// taskCommand gives cmd the flags that all tasks share, and makes it call do.
func taskCommand(cmd *cobra.Command, do func(ctx context.Context, j *job, args []string) error) *cobra.Command {
	var j job
	flags := cmd.Flags()
	flags.StringVar(&j.strategy, "strategy", "", "strategy `NAME` from 'bench list'; axes left out keep their default")
	flags.IntVar(&j.workers, "workers", 0, "use `N` workers (default: one per core)")
	flags.BoolVar(&j.json, "json", false, "print the result as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if j.workers < 0 {
			return usagef("--workers must be 1 or more")
		}
		j.stdin, j.stdout, j.stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		return do(cmd.Context(), &j, args)
	}
	return cmd
}

// notef tells the user something that is not part of the result.
func (j *job) notef(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	j.notes = append(j.notes, note)
	fmt.Fprintln(j.stderr, "bench:", note)
}

func (j *job) printJSON(result any) error {
	encoder := json.NewEncoder(j.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}
