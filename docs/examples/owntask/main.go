// Owntask is a bench of one task, which counts the lines of a file in two ways.
package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cli"
	"github.com/bulkbench/bulkbench/harness/command"
)

func main() {
	cli.Main(harness.Task{
		Name:       "lines",
		Summary:    "the number of lines in a file",
		Strategies: strategies,
		Do:         doCommand,
		Generate:   genCommand,
		Cases:      cases,
	})
}

// doCommand is `do lines FILE`, which the harness times.
func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{Use: "lines FILE", Args: cobra.ExactArgs(1)}
	return cmd, func(_ context.Context, job *command.Job, args []string) error {
		choice, err := strategies.Parse(job.Strategy)
		if err != nil {
			return err
		}
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		if job.Rows, err = count.Pick(choice)(file); err != nil {
			return err
		}
		_, err = fmt.Fprintln(job.Stdout, job.Rows)
		return err
	}
}

// genCommand is `gen lines --size SIZE -o PATH`.
func genCommand() (*cobra.Command, command.Generator) {
	return &cobra.Command{}, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		return numbers{Size: size, Seed: seed}, nil
	}
}

func cases(r harness.Request) []harness.Case {
	size := harness.ByScale[int64](r.Scale, 1e6, 500e6, 10e9)
	return []harness.Case{{Name: "numbers", Params: harness.Params{Size: size}, Budget: 20 * time.Second, Open: open}}
}

// open makes the input, and says what every contender must print.
func open(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
	fixture, err := env.Fixture(ctx, numbers{Size: datagen.Size{Bytes: p.Size}, Seed: env.Seed})
	if err != nil {
		return nil, err
	}
	w := harness.WorkloadOf(fixture)
	w.Args = []string{fixture.Path}
	w.Want = fmt.Appendln(nil, fixture.Rows)
	return w, nil
}
