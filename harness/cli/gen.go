package cli

import (
	"context"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

func genCommand(tasks taskList) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen TASK",
		Short: "Generate a task's input, with its right answer",
		Example: `  bench gen ticks --size 10GB -o ticks.csv
  bench gen topip --size 1GB -o - | bench do topip -`,
	}
	for _, task := range tasks {
		if task.Generate != nil {
			gen, describe := task.Generate()
			cmd.AddCommand(fixtureCommand(named(gen, task), describe))
		}
	}
	return tasks.asParent(cmd)
}

// fixtureCommand gives cmd the flags that all generators share, and makes it
// write the fixture that describe returns.
func fixtureCommand(cmd *cobra.Command, describe command.Generator) *cobra.Command {
	var (
		size    datagen.Size
		seed    uint64
		workers int
		to      genTarget
	)
	flags := cmd.Flags()
	flags.Var((*command.ByteSize)(&size.Bytes), "size", "stop at this size, such as 10GB")
	flags.Int64Var(&size.Rows, "rows", 0, "stop after `N` rows")
	flags.Uint64Var(&seed, "seed", 1, "the same seed `N` gives the same bytes")
	flags.IntVar(&workers, "workers", 0, "use `N` workers (default: one per core)")
	flags.StringVarP(&to.path, "output", "o", "", "write to `PATH`; - is standard output")
	flags.StringVar(&to.answers, "answers", "", "also write the right answers into the new folder `DIR`")
	flags.BoolVar(&to.force, "force", false, "replace an existing file")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case size.Rows < 0 || size == datagen.Size{}:
			return command.Usagef("say how much to generate, such as --size 1GB or --rows 1000000")
		case to.path == "":
			return command.Usagef("say where to write with -o PATH, or -o - for standard output")
		case to.answers != "" && to.path != "-" && (within(to.path, to.answers) || within(to.answers, to.path)):
			return command.Usagef("--answers makes a folder of its own; name one beside %s", to.path)
		case workers < 0 || workers > 1024:
			return command.Usagef("--workers must be from 1 to 1024")
		}
		spec, err := describe(size, seed)
		if err != nil {
			return command.Usage(err)
		}
		runtime.GOMAXPROCS(workers) // Zero leaves it as it is.
		if to.answers == "" {
			return to.write(cmd, spec, "")
		}
		return outfile.WriteFolder(to.answers, func(dir string) error { return to.write(cmd, spec, datagen.Answers(dir)) })
	}
	return cmd
}

// within reports whether path is dir, or lies under it.
func within(path, dir string) bool {
	path, _ = filepath.Abs(path) // Without a current folder, writing fails later.
	dir, _ = filepath.Abs(dir)
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// genTarget is where `bench gen` writes.
type genTarget struct {
	path, answers string
	force         bool
}

func (to genTarget) write(cmd *cobra.Command, spec datagen.Spec, answers datagen.Answers) error {
	ctx := cmd.Context()
	file, isFile := spec.(datagen.File)
	if to.path == "-" {
		if !isFile {
			return command.Usagef("this fixture is a folder and cannot be streamed; use -o DIR")
		}
		_, err := file.WriteFile(ctx, command.Interruptible(ctx, cmd.OutOrStdout()), answers)
		return err
	}
	// Each way first removes what killed runs left, which may hold the room that is needed.
	if isFile {
		return to.writeFile(ctx, file, answers)
	}
	return outfile.WriteFolder(to.path, func(dir string) error {
		if err := datagen.CheckDisk(dir, spec.Info().Bytes); err != nil {
			return err
		}
		_, err := datagen.Generate(ctx, spec, dir, answers)
		return err
	})
}

func (to genTarget) writeFile(ctx context.Context, file datagen.File, answers datagen.Answers) error {
	out, err := outfile.Create(to.path, to.force)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := datagen.CheckDisk(to.path, file.Info().Bytes); err != nil {
		return err
	}
	if _, err := file.WriteFile(ctx, out, answers); err != nil {
		return err
	}
	return out.Commit()
}
