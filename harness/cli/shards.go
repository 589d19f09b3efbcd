package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/harness/cluster"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

var (
	// processFlags concern one process, and are not handed on to others.
	processFlags = []string{"shard", "shards", "partials", "on", "engine-arg", "stats", "profile"}
	// machineFlags suit one machine. The shards get them, but combining has its own.
	machineFlags = []string{"workers", "temp-dir"}
	// tuningFlags leave a partial result as it is, so shards may differ in them.
	tuningFlags = []string{"strategy", "memory", "block-size", "json"}
)

// shardFlags holds the flags that spread a task over machines.
type shardFlags struct {
	shard, partials, engine string
	count                   int
	engineArgs              []string
}

// withShards gives cmd those flags, and returns a runner that heeds them.
func withShards(cmd *cobra.Command, line []string, run command.Runner) command.Runner {
	var f shardFlags
	flags := cmd.Flags()
	flags.StringVar(&f.shard, "shard", "", "read only the part `I/N` of the input, such as 3/16, and print nothing; see 'bench combine'")
	flags.StringVar(&f.partials, "partials", "", "keep the shards' partial results in `DIR`, or at an s3:// URL")
	flags.StringVar(&f.engine, "on", "", "run the shards on the `ENGINE` slurm or spark, and combine them")
	flags.IntVar(&f.count, "shards", 0, "with --on, split the input into `N` shards")
	flags.StringArrayVar(&f.engineArgs, "engine-arg", nil, "with --on, give sbatch or spark-submit this `ARG`; may be repeated")
	return func(ctx context.Context, job *command.Job, args []string) (err error) {
		if job.Sharding, err = f.sharding(ctx, job, cmd, line, args); err != nil {
			return err
		}
		return run(ctx, job, args)
	}
}

// sharding returns what the flags ask of this process, or nil if it works alone.
func (f *shardFlags) sharding(ctx context.Context, job *command.Job, cmd *cobra.Command, line, operands []string) (*command.Sharding, error) {
	onEngine := f.engine != ""
	switch {
	case !onEngine && (f.count != 0 || len(f.engineArgs) > 0):
		return nil, command.Usagef("--shards and --engine-arg go with --on; one shard is run by --shard I/N")
	case onEngine && f.shard != "":
		return nil, command.Usagef("--on runs all shards, and --shard one; give either")
	case !onEngine && f.shard == "" && f.partials == "":
		return nil, nil
	case !onEngine && f.shard == "":
		return nil, command.Usagef("--partials goes with --shard or --on; 'bench combine %s' combines what is there", f.partials)
	case f.partials == "":
		return nil, command.Usagef("name a folder that all shards can write to with --partials DIR")
	case onEngine && f.count == 0:
		return nil, command.Usagef("say into how many shards to split the input with --shards N")
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	given := func(but ...[]string) []string { return givenFlags(cmd.Flags(), line, slices.Concat(but...)) }
	operands = append([]string{"--"}, operands...)
	s := &command.Sharding{Count: f.count, Label: shard.Label{
		Task: cmd.Name(), Options: given(processFlags, machineFlags, tuningFlags),
		Command: append(given(processFlags, machineFlags), operands...), Folder: here,
	}}
	if s.Store, err = job.Store(ctx, f.partials); err != nil {
		return nil, err
	}
	if !onEngine {
		one, err := shard.Parse(f.shard)
		s.Shard, s.Count = &one, one.Count
		return s, err
	}
	engine, err := cluster.Find(f.engine)
	if err != nil {
		return nil, command.Usage(err)
	}
	s.Engine, s.Submit = &engine, cluster.Job{
		Task: cmd.Name(), Args: slices.Concat([]string{"--partials=" + f.partials}, given(processFlags), operands),
		EngineArgs: f.engineArgs, SharedDir: here,
	}
	if dir, ok := s.Store.(shard.Dir); ok {
		s.Submit.SharedDir, err = filepath.Abs(string(dir))
	}
	return s, cmp.Or(shard.Shard{Index: 1, Count: f.count}.Validate(), engine.Check(), err)
}

// givenFlags returns the flags of a command line that has been parsed, each as "--name=value", by name.
func givenFlags(flags *pflag.FlagSet, line, but []string) (given []string) {
	values := map[string][]string{}
	_ = flags.ParseAll(line, func(f *pflag.Flag, value string) error { // It has been parsed before.
		values[f.Name] = append(values[f.Name], "--"+f.Name+"="+value)
		return nil
	})
	flags.VisitAll(func(f *pflag.Flag) {
		if !slices.Contains(but, f.Name) {
			given = append(given, values[f.Name]...)
		}
	})
	return given
}
