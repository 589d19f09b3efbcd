package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

func combineCommand(tasks taskList) *cobra.Command {
	var share, next string
	cmd := &cobra.Command{
		Use:   "combine DIR",
		Short: "Print a task's result from the partial results of its shards",
		Long: `Print what 'bench do TASK' would have, from the partial results that its shards left in DIR.
The inputs must still be where the shards found them, unchanged.

Large partial results can be combined in shards too. Each merges a share of the groups
into a new folder, which is then combined in turn.`,
		Example: `  bench combine parts
  bench combine parts --shard 2/4 --partials merged && bench combine merged`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&share, "shard", "", "merge only the share `I/N` of the groups, and print nothing")
	flags.StringVar(&next, "partials", "", "with --shard, write into `DIR`")
	flags.Var(new(command.ByteSize), "memory", "keep to this much memory (default: as the shards did)")
	flags.String("temp-dir", "", "spill into `DIR` (default: the system's temporary folder)")
	return jobCommand(cmd, func(ctx context.Context, job *command.Job, args []string) error {
		if (share == "") != (next == "") {
			return command.Usagef("--shard and --partials go together")
		}
		s := new(command.Sharding)
		var err error
		if s.Store, err = openStore(ctx, job, args[0]); err != nil {
			return err
		}
		if share != "" {
			one, err := shard.Parse(share)
			if s.Shard = &one; err == nil {
				s.Next, err = openStore(ctx, job, next)
			}
			if err != nil {
				return err
			}
			if s.Next.String() == s.Store.String() {
				return command.Usagef("--partials must name another folder than the one being combined")
			}
		}
		stored, err := shard.Inspect(ctx, s.Store, 0)
		if err != nil {
			return err
		}
		s.Label, s.Count, job.Sharding = stored.Label, stored.Count, s
		return tasks.repeat(ctx, job, flags)
	})
}

// openStore keeps a path's meaning when the current folder changes.
func openStore(ctx context.Context, job *command.Job, path string) (shard.Store, error) {
	store, err := job.Store(ctx, path)
	if dir, ok := store.(shard.Dir); ok {
		path, err = filepath.Abs(string(dir))
		return shard.Dir(path), err
	}
	return store, err
}

// repeat runs the command that the shards ran, in their folder, with this command's flags in place of theirs.
func (tasks taskList) repeat(ctx context.Context, job *command.Job, own *pflag.FlagSet) error {
	label := job.Sharding.Label
	task, err := tasks.find(label.Task)
	if err != nil {
		return fmt.Errorf("the partial results are those of the task %q, which this program lacks", label.Task)
	}
	do, run := task.Do()
	flags := do.Flags()
	flags.String("strategy", "", "") // Combining is the same for all.
	flags.BoolVar(&job.JSON, "json", job.JSON, "")
	if err := flags.Parse(label.Command); err != nil || !command.AllowsShards(do) || do.ValidateArgs(flags.Args()) != nil {
		return fmt.Errorf("this program cannot repeat the shards' command, 'do %s %s'; combine with the one that ran them", label.Task, strings.Join(label.Command, " "))
	}
	if memory := own.Lookup("memory"); memory.Changed && flags.Lookup("memory") != nil {
		err = flags.Set("memory", fmt.Sprint(int64(*memory.Value.(*command.ByteSize))))
	}
	if dir := own.Lookup("temp-dir"); dir.Changed && flags.Lookup("temp-dir") != nil {
		path, pathErr := filepath.Abs(dir.Value.String())
		err = errors.Join(err, pathErr, flags.Set("temp-dir", path))
	}
	if err != nil {
		return err
	}
	job.Spell = command.Speller(flags)
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	// The shards' folder may not exist here. It matters only for relative paths, which then fail by name.
	if os.Chdir(label.Folder) == nil {
		defer func() { _ = os.Chdir(here) }() // for --stats and --profile
	}
	return run(ctx, job, flags.Args())
}
