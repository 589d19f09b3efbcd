package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// benchmark holds the flags that `bench all`, `bench run` and `bench race` share, and does their work.
type benchmark struct {
	harness.Selection
	config        harness.Config
	resume, force bool
}

// addTaskFlags adds the flags that choose what to time of a task.
func (b *benchmark) addTaskFlags(cmd *cobra.Command, withDB bool) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&b.Scale), "scale", string(harness.Small), "the `SCALE` of the fixtures: smoke, small or full")
	flags.BoolVar(&b.Shapes, "shapes", false, "time the default strategies beside the peers on awkward inputs")
	flags.BoolVar(&b.Matrix, "matrix", false, "time every combination of the axes")
	flags.BoolVar(&b.NoPeers, "no-peers", false, "leave out the other tools")
	flags.StringVar(&b.Against, "against", "", "interleave this program with the other bench at `PATH`, for 'bench compare'")
	if withDB {
		flags.StringVar(&b.DB, "db", "", "time your own database at `URL` in place of throwaway ones")
	}
	b.addFlags(cmd)
}

// addFlags adds the flags that say how to time, and where the results go.
func (b *benchmark) addFlags(cmd *cobra.Command) {
	flags, c := cmd.Flags(), &b.config
	flags.IntVar(&c.Count, "count", 0, "take `N` samples of each contender (default: 3 to 10, as the time allows)")
	flags.DurationVar(&b.Budget, "budget", 0, "aim to spend this `TIME` on each case, such as 30s")
	flags.DurationVar(&c.Timeout, "timeout", 0, "stop any one run after this `TIME` (default: by scale, from 1m to 30m)")
	flags.Uint64Var(&c.Seed, "seed", 1, "seed the fixtures and the order of the runs with `N`")
	flags.StringVar(&c.Out, "out", "", "write the results into `DIR` (default: a new folder in "+resultsDir+")")
	flags.BoolVar(&b.resume, "resume", false, "finish the partial run in --out, or the latest in "+resultsDir)
	flags.BoolVar(&b.force, "force", false, "replace the run that is in --out")
	flags.StringVar(&c.DataDir, "data-dir", "", "keep fixtures and temporary files in `DIR` (default: bulkbench in your cache folder)")
	cmd.MarkFlagsMutuallyExclusive("resume", "force")
}

func (b *benchmark) run(cmd *cobra.Command, tasks taskList) error {
	if err := b.settle(cmd); err != nil {
		return err
	}
	plan, err := harness.NewPlan(tasks, b.Selection)
	if err != nil {
		return command.Usage(err)
	}
	ctx, stderr := cmd.Context(), cmd.ErrOrStderr()
	run, err := b.measure(ctx, plan, stderr)
	if run == nil {
		return err
	}
	if run.Complete || hasSamples(run) {
		err = errors.Join(err, finishRun(cmd.OutOrStdout(), b.config.Out, tasks, cmd.Name() == "all"))
		fmt.Fprintln(stderr, "bench: the results are in", b.config.Out)
	}
	if ctx.Err() != nil || !run.Complete && hasSamples(run) {
		fmt.Fprintf(stderr, "bench: to finish this run, repeat the command with --resume --out %s\n", b.config.Out)
	} else if !run.Complete && b.config.Resume == nil {
		discardRun(b.config.Out) // Nothing was measured, so the corrected command should not need --force.
	}
	if refusal, ok := errors.AsType[*harness.DataError](err); ok && refusal.Usage {
		return command.Usage(refusal)
	}
	if n := harness.Failures(run); err == nil && n > 0 {
		return fmt.Errorf("contenders that were wrong or crashed: %d; the tables say which", n)
	}
	return err
}

// settle checks the flags, and fills in what follows from them.
func (b *benchmark) settle(cmd *cobra.Command) (err error) {
	c := &b.config
	if b.resume {
		if c.Out, c.Resume, err = runToResume(c.Out); err != nil {
			return err
		}
		if !cmd.Flags().Changed("scale") {
			b.Scale = harness.Scale(c.Resume.Scale)
		}
		if !cmd.Flags().Changed("seed") {
			c.Seed = c.Resume.Seed
		}
		b.Shapes, b.Matrix = b.Shapes || c.Resume.Shapes, b.Matrix || c.Resume.Matrix
	}
	switch {
	case !slices.Contains([]harness.Scale{harness.Smoke, harness.Small, harness.Full}, b.Scale):
		return command.Usagef("--scale is smoke, small or full, not %q", b.Scale)
	case c.Count < 1 && cmd.Flags().Changed("count"):
		return command.Usagef("--count must be 1 or more")
	case len(b.Engines) == 0 && len(b.Shards)+len(b.EngineArgs) > 0:
		return command.Usagef("--shards and --engine-arg go with --on")
	case len(b.Engines) > 1 && len(b.EngineArgs) > 0:
		return command.Usagef("no --engine-arg suits both engines; time them one by one")
	case c.Timeout < 0 || b.Budget < 0:
		return command.Usagef("--timeout and --budget cannot be negative")
	}
	if len(b.Engines) > 0 && len(b.Shards) == 0 {
		b.Shards = []int{2, 16} // From two counts follows the cost of a shard.
	}
	b.Engines, b.Shards = slices.Compact(slices.Sorted(slices.Values(b.Engines))), slices.Compact(slices.Sorted(slices.Values(b.Shards)))
	const longest = 30 * time.Minute
	if b.OwnData() || len(b.Sweep.Size) > 0 || len(b.Engines) > 0 {
		c.Timeout = cmp.Or(c.Timeout, longest)
	}
	c.Timeout = cmp.Or(c.Timeout, harness.ByScale(b.Scale, time.Minute, 2*time.Minute, longest))
	if err := b.settleDB(); err != nil {
		return err
	}
	if err := b.settleBase(cmd.Context()); err != nil {
		return err
	}
	c.Bench, err = os.Executable()
	return err
}

// settleBase makes sure that --against names a bench, and notes which.
func (b *benchmark) settleBase(ctx context.Context) error {
	if b.Against == "" {
		return nil
	}
	if len(b.Commands) > 0 {
		return command.Usagef("--against times two builds of bench and nothing else; leave out --cmd")
	}
	path, err := filepath.Abs(b.Against) // Contenders run in folders of their own.
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	version, err := exec.CommandContext(ctx, path, "version").Output()
	if err == nil && !bytes.HasPrefix(version, []byte("bench ")) {
		err = errors.New("it does not answer 'version' as bench does")
	}
	if err != nil {
		return command.Usagef("--against %s: %w", b.Against, err)
	}
	b.Against, b.config.BaseVersion = path, string(bytes.TrimSpace(version))
	return nil
}

func (b *benchmark) settleDB() error {
	if b.DB == "" {
		return nil
	}
	db, err := database.Parse(b.DB)
	if err != nil {
		return command.Usagef("--db: %w", err)
	}
	if db.Dialect == database.SQLite {
		b.DB, err = filepath.Abs(db.Path) // Contenders run in folders of their own.
		return err
	}
	address, err := url.Parse(db.Reveal())
	if err != nil {
		return command.Usagef("--db is not a URL")
	}
	b.config.Redact = db.Redact
	b.config.Hosts = []string{address.Hostname(), address.Query().Get("host")}
	return nil
}

// measure carries out the plan, once no other run is using the data folder.
func (b *benchmark) measure(ctx context.Context, plan *harness.Plan, stderr io.Writer) (_ *record.Run, err error) {
	c := &b.config
	cache := datagen.Cache{Dir: c.DataDir}
	unlock, err := takeTurn(ctx, cache, stderr)
	if err != nil {
		return nil, err
	}
	defer unlock()
	scratch, discard, err := cache.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, discard()) }()
	if b.resume {
		c.Resume, err = record.Read(c.Out) // It may have moved on during the wait.
	} else {
		c.Out, err = claimRunFolder(c.Out, b.force)
	}
	if err != nil {
		return nil, err
	}
	progress := newRunProgress(stderr, plan.Disk(), scratch)
	defer progress.close()
	c.Scratch, c.Observer = scratch, progress
	return plan.Run(ctx, *c)
}

func hasSamples(run *record.Run) bool {
	for _, task := range run.Tasks {
		for _, c := range task.Cases {
			if slices.ContainsFunc(c.Results, func(r *record.Result) bool { return len(r.Samples) > 0 }) {
				return true
			}
		}
	}
	return false
}
