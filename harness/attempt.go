package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/child"
	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/internal/procmem"
	"github.com/bulkbench/bulkbench/harness/internal/spawn"
	"github.com/bulkbench/bulkbench/harness/record"
)

// partials stands for the folder of partial results in the command of an engine's row.
const partials = "{partials}"

// A workspace is the folder of one run.
type workspace string

func (w workspace) temp() string     { return filepath.Join(string(w), "temp") }
func (w workspace) partials() string { return filepath.Join(string(w), "partials") }
func (w workspace) stats() string    { return filepath.Join(string(w), "stats.json") }
func (w workspace) stderr() string   { return filepath.Join(string(w), "stderr") }
func (w workspace) profiles() string { return filepath.Join(string(w), "profiles") }
func (w workspace) output(c *dataset) string {
	return filepath.Join(string(w), cmp.Or(c.OutputName, "output"))
}

// attempt runs a contender once and checks its output. If it fails, its row
// says why. An error is a fault of the harness or the machine, and ends the whole run.
func (r *caseRun) attempt(ctx context.Context, e *contender, profiles *profileSet) (sample record.Sample, err error) {
	if err := r.announce(e); err != nil {
		return sample, err
	}
	start := time.Now()
	var warming time.Duration
	w := workspace(filepath.Join(r.Scratch, "run"))
	defer func() {
		err = errors.Join(err, os.RemoveAll(string(w)))
		e.cost = max(time.Since(start)-warming, sample.Wall)
		e.spent += e.cost
	}()
	if err := prepare(ctx, e.dataset, w); err != nil {
		return sample, err
	}
	var cached float64
	if r.Params.Cold {
		cached, err = e.dataset.files.Evict(ctx)
	} else {
		// Reading the input in is seldom needed twice, so it says nothing of this contender's cost.
		began := time.Now()
		cached, err = e.dataset.warm(ctx, e.dataset.files.Warm)
		warming = time.Since(began)
	}
	if err != nil {
		return sample, err
	}
	command := r.commandOf(e, w, profiles != nil)
	exit, err := r.execute(ctx, command)
	if err != nil {
		return sample, err
	}
	stats, _ := child.ReadStats(w.stats()) // Only ours write them, and not after a crash.
	exit.Sample.Cached = cached
	addStats(&exit.Sample, stats)

	message := errorLine(w.stderr())
	outcome, detail := classifyExit(command, exit, stats, message)
	if e.Kind == record.Base && outcome == record.Crashed && exit.Status == usageStatus && strings.HasPrefix(message, messagePrefix) {
		outcome, detail = record.Unavailable, "the other program does not take this case: "+strings.TrimPrefix(message, messagePrefix)
	}
	if outcome == record.OK && e.Kind != record.Ceiling {
		outcome, detail = r.check(ctx, e, w.output(e.dataset))
	}
	if err := ctx.Err(); err != nil {
		return sample, err
	}
	// Nobody is blamed for an input that has moved on, and a user's program must leave it as it was.
	if (outcome != record.OK || e.usersOwn()) && e.dataset.files.Stamp() != e.dataset.stamp {
		return sample, fmt.Errorf("the input changed, while or before %s ran; time a copy that nothing writes to", e.Name)
	}
	if outcome != record.OK {
		if err := r.externalFault(ctx, e, outcome, exit, message); err != nil {
			return sample, err
		}
	}
	switch {
	case outcome != record.OK:
		e.fail(outcome, r.scrub(detail))
		return exit.Sample, nil
	case profiles != nil:
		return sample, profiles.add(w.profiles(), exit)
	}
	if c := e.dataset; e.Kind != record.Ceiling && len(e.Samples) == 0 {
		c.outputBytes, c.outputSeen = max(c.outputBytes, spawn.Size(w.output(c))), true
	}
	if e.Kind == record.Strategy && stats.Strategy != e.Name {
		e.Resolved = stats.Strategy
	}
	e.Notes = r.scrubAll(stats.Notes)
	e.dataset.input.Rows = cmp.Or(e.dataset.input.Rows, stats.Rows)
	return exit.Sample, nil
}

// prepare gives a run the same start as every other.
func prepare(ctx context.Context, c *dataset, w workspace) error {
	if err := os.MkdirAll(w.temp(), 0o777); err != nil {
		return err
	}
	if c.Reset != nil {
		if err := c.Reset(ctx); err != nil {
			return err
		}
	}
	// Otherwise this run would pay for the one before: for collecting the garbage
	// of its check, and for committing the removal of its output.
	runtime.GC()
	if mentionsOutput(c.Args) {
		return spawn.Sync(w.temp())
	}
	return nil
}

func (r *caseRun) commandOf(e *contender, w workspace, profiled bool) spawn.Command {
	c, output := e.dataset, w.output(e.dataset)
	command := spawn.Command{
		Env: slices.Concat([]string{"TMPDIR=" + w.temp(), "TMP=" + w.temp()}, c.Env, e.program.Env),
		Dir: w.temp(), Stdin: e.program.Stdin, Stderr: w.stderr(),
		Timeout: r.Timeout, MaxResident: r.Params.Memory,
		// With no cap, a contender is still stopped before the system has to swap or kill.
		MaxAnon: scaled(machine.AvailableMemory(), 0.9),
	}
	placeholders := []string{Output, output, Stats, w.stats(), partials, w.partials()}
	if e.usersOwn() {
		command.Dir = "" // The user's relative paths must keep their meaning.
		placeholders = append(placeholders, input, c.inputPath())
	}
	for _, arg := range e.program.Command {
		command.Args = append(command.Args, strings.NewReplacer(placeholders...).Replace(arg))
	}
	if !mentionsOutput(e.program.Command) {
		command.Stdout = output
	}
	if c.Pipe && command.Stdin == "" {
		command.Stdin, command.Pipe = c.Inputs[0], true
	}
	// A strategy syncs its own output, so the others' time must count that too.
	if mentionsOutput(c.Args) && (!e.ours || e.Kind == record.Naive || e.Kind == record.Ceiling && command.Stdout == "") {
		command.Sync = output
	}
	if e.Kind == record.Peer && r.Params.Memory > 0 && procmem.TellsAnon {
		// A cap would only make the kernel drop the pages of a mapped input.
		command.MaxResident, command.MaxAnon = 0, min(command.MaxAnon, r.Params.Memory)
	}
	if !e.ours {
		command.TempDir, command.Output, command.MaxOutput = w.temp(), output, c.outputLimit()
		return command
	}
	command.Alone = e.Kind != record.Engine
	const afterTask = len([...]string{"bench", "do", "TASK"})
	command.Args = slices.Insert(command.Args, afterTask, "--stats="+w.stats())
	if profiled {
		command.Args = slices.Insert(command.Args, afterTask, "--profile="+w.profiles())
		// The profiler's time and memory are not the strategy's.
		command.MaxResident, command.Timeout, command.Count = 0, 2*r.Timeout, true
	}
	return command
}

func mentionsOutput(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, Output) })
}

func addStats(s *record.Sample, stats child.Stats) {
	s.PeakRSS = max(s.PeakRSS, stats.PeakRSS)
	s.PeakAnon, s.PeakMapped = max(s.PeakAnon, stats.Anon), max(s.PeakMapped, stats.Mapped)
	s.AllocBytes, s.Allocs, s.GCs, s.GCPause = stats.AllocBytes, stats.Allocs, stats.GCs, stats.GCPause
	s.TempDisk, s.ReadBytes, s.Phases = max(s.TempDisk, stats.TempBytes), stats.ReadBytes, stats.Phases
}
