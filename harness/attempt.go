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

	"github.com/bulkbench/bulkbench/harness/child"
	"github.com/bulkbench/bulkbench/harness/machine"
	"github.com/bulkbench/bulkbench/harness/pagecache"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/spawn"
)

// A workspace is the folder of one run.
type workspace string

func (w workspace) temp() string     { return filepath.Join(string(w), "temp") }
func (w workspace) stats() string    { return filepath.Join(string(w), "stats.json") }
func (w workspace) stderr() string   { return filepath.Join(string(w), "stderr") }
func (w workspace) profiles() string { return filepath.Join(string(w), "profiles") }
func (w workspace) output(c *course) string {
	return filepath.Join(string(w), cmp.Or(c.OutputName, "output"))
}

// attempt runs a contender once and checks its output. If it fails, it is
// retired. An error is a fault of the harness or the machine, and ends the whole run.
func (r *race) attempt(ctx context.Context, e *entrant, profiled bool) (sample record.Sample, err error) {
	if err := r.announce(e); err != nil {
		return sample, err
	}
	start := time.Now()
	var warming time.Duration
	w := workspace(filepath.Join(r.Scratch, "run"))
	defer func() {
		err = errors.Join(err, os.RemoveAll(string(w)))
		e.cost = max(time.Since(start)-warming, sample.Wall)
		r.left -= e.cost
	}()
	if err := prepare(ctx, e.course, w); err != nil {
		return sample, err
	}
	var cached float64
	if r.Params.Cold {
		cached, err = e.course.files.Evict(ctx)
	} else {
		// Reading the input in is seldom needed twice, so it says nothing of this contender's cost.
		began := time.Now()
		cached, err = e.course.warm(ctx, e.course.files.Warm)
		warming = time.Since(began)
	}
	if err != nil {
		return sample, err
	}
	command := r.commandOf(e, w, profiled)
	exit, err := r.Execute(ctx, command)
	if err != nil {
		return sample, err
	}
	stats, _ := child.ReadStats(w.stats()) // Only ours write them, and not after a crash.
	exit.Sample.Cached = cached
	addStats(&exit.Sample, stats)

	said := lastWords(w.stderr())
	outcome, detail := judge(command, exit, stats, said)
	if outcome == record.OK && e.Kind != record.Ceiling {
		outcome, detail = r.check(ctx, e, w.output(e.course))
	}
	if err := ctx.Err(); err != nil {
		return sample, err
	}
	// Nobody is blamed for an input that has moved on, and a user's program must leave it as it was.
	if (outcome != record.OK || e.Kind == record.Command) && e.course.files.Stamp() != e.course.stamp {
		return sample, fmt.Errorf("the input changed, while or before %s ran; time a copy that nothing writes to", e.Name)
	}
	if outcome != record.OK {
		if err := r.excuse(ctx, e, outcome, exit, said); err != nil {
			return sample, err
		}
	}
	switch {
	case outcome != record.OK:
		e.retire(outcome, r.scrub(detail))
		return exit.Sample, nil
	case profiled:
		return sample, keepProfiles(w.profiles(), r.Out, r.task.Name, e.Result)
	}
	e.Notes = r.scrubAll(stats.Notes)
	e.course.input.Rows = cmp.Or(e.course.input.Rows, stats.Rows)
	return exit.Sample, nil
}

// prepare gives a run the same start as every other.
func prepare(ctx context.Context, c *course, w workspace) error {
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

// warm calls read until the input is in the page cache, and returns the share that is there. Once may not
// do: the kernel prefers older files until it sees this one again, and some hosts trim the cache now and then.
func (c *course) warm(ctx context.Context, read func(context.Context) (float64, error)) (cached float64, err error) {
	const mostReadings = 4
	for reading := 1; ; reading++ {
		cached, err = read(ctx)
		if err != nil || cached > pagecache.Hot || !pagecache.CanEvict || c.files.Bytes == 0 {
			return cached, err
		}
		c.tooLarge = c.tooLarge || reading == mostReadings || c.files.Bytes > machine.AvailableMemory()
		if c.tooLarge {
			return cached, nil
		}
	}
}

func (r *race) commandOf(e *entrant, w workspace, profiled bool) spawn.Command {
	c, output := e.course, w.output(e.course)
	command := spawn.Command{
		Env: slices.Concat([]string{"TMPDIR=" + w.temp(), "TMP=" + w.temp()}, c.Env, e.program.Env),
		Dir: w.temp(), Stdin: e.program.Stdin, Stderr: w.stderr(),
		Timeout: r.Timeout, MaxResident: r.Params.Memory,
		// With no cap, a contender is still stopped before the system has to swap or kill.
		MaxAnon: scaled(machine.AvailableMemory(), 0.9),
	}
	placeholders := []string{Output, output}
	if e.Kind == record.Command {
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
	if mentionsOutput(c.Args) && (!ours(e.Kind) || e.Kind == record.Ceiling && command.Stdout == "") {
		command.Sync = output
	}
	if !ours(e.Kind) {
		command.TempDir = w.temp()
		return command
	}
	command.Alone = true
	const afterTask = len([...]string{"bench", "do", "TASK"})
	command.Args = slices.Insert(command.Args, afterTask, "--stats="+w.stats())
	if profiled {
		command.Args = slices.Insert(command.Args, afterTask, "--profile="+w.profiles())
		// The profiler's time and memory are not the strategy's.
		command.MaxResident, command.Timeout = 0, 2*r.Timeout
	}
	return command
}

func (c *course) inputPath() string {
	switch {
	case c.Pipe:
		return "/dev/stdin"
	case len(c.Inputs) == 0:
		return ""
	default:
		return c.Inputs[0]
	}
}

func mentionsOutput(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, Output) })
}

func addStats(s *record.Sample, stats child.Stats) {
	s.PeakRSS = max(s.PeakRSS, stats.PeakRSS)
	s.PeakAnon, s.PeakMapped = max(s.PeakAnon, stats.Anon), max(s.PeakMapped, stats.Mapped)
	s.AllocBytes, s.Allocs, s.GCs, s.GCPause = stats.AllocBytes, stats.Allocs, stats.GCs, stats.GCPause
	s.TempDisk = max(s.TempDisk, stats.TempBytes)
}
