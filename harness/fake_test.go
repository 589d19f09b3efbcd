package harness

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/bulkbench/bulkbench/harness/internal/child"
	"github.com/bulkbench/bulkbench/harness/internal/spawn"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/axis"
)

const (
	naive = "read=slow/sum=loop"
	rung  = "read=fast/sum=loop"
	best  = "read=fast/sum=vector"
	other = "read=slow/sum=vector"

	rightAnswer = "total\n42\n"
)

func axisOf(name string, values ...string) axis.Of[struct{}] {
	a := axis.Of[struct{}]{Name: name}
	for _, v := range values {
		a.Values = append(a.Values, axis.Value[struct{}]{Name: v})
	}
	return a
}

// sumTask has four strategies and one case, which change may alter as it is opened.
func sumTask(change func(*Env, Params, *Workload) error) Task {
	open := func(_ context.Context, env *Env, p Params) (*Workload, error) {
		w := &Workload{Bytes: p.Size, Rows: p.Size / 10, Fixture: "numbers", Want: []byte(rightAnswer)}
		if change == nil {
			return w, nil
		}
		return w, change(env, p, w)
	}
	cases := []Case{{Name: "plain", Params: Params{Size: 1000}, Budget: time.Minute, Open: open}}
	return Task{
		Name: "sum",
		Strategies: axis.Space{
			Axes: []axis.Axis{axisOf("read", "slow", "fast"), axisOf("sum", "loop", "vector")},
			Best: best, Ladder: []string{naive, rung, best},
		},
		Cases: func(Request) []Case { return cases },
		Own:   func(Request) ([]Case, error) { return cases, nil },
	}
}

// withCases replaces a task's cases by changed copies of its first.
func withCases(task Task, changes ...func(*Case)) Task {
	var cases []Case
	for _, change := range changes {
		c := task.Cases(Request{})[0]
		change(&c)
		cases = append(cases, c)
	}
	task.Cases = func(Request) []Case { return cases }
	return task
}

// A fakeRun is what a fake contender does in one run. Left alone, it is right in a millisecond.
type fakeRun struct {
	spawn.Exit
	output, stderr string
	stats          child.Stats
}

// A fakeSystem stands in for the processes, and keeps a log of them.
type fakeSystem struct {
	// script is given the contender's name and how often it has run before.
	script   func(name string, before int, a *fakeRun)
	names    []string
	commands []spawn.Command
	config   Config
}

func newFakeSystem(t *testing.T, script func(name string, before int, a *fakeRun)) *fakeSystem {
	s := &fakeSystem{script: script}
	s.config = Config{Out: t.TempDir(), Scratch: t.TempDir(), Bench: "bench", Seed: 1, Timeout: time.Minute, Observer: s, execute: s.execute}
	return s
}

func (*fakeSystem) Started(time.Duration)               {}
func (*fakeSystem) Case(string, string, time.Duration)  {}
func (s *fakeSystem) Next(name string, _ time.Duration) { s.names = append(s.names, name) }

func (s *fakeSystem) runs(name string) int {
	return len(slices.DeleteFunc(slices.Clone(s.names), func(n string) bool { return n != name }))
}

func (s *fakeSystem) execute(ctx context.Context, c spawn.Command) (spawn.Exit, error) {
	s.commands = append(s.commands, c)
	a := fakeRun{output: rightAnswer}
	a.Sample.Wall = time.Millisecond
	if name := s.names[len(s.names)-1]; s.script != nil {
		s.script(name, s.runs(name)-1, &a)
	}
	err := errors.Join(
		os.WriteFile(cmp.Or(c.Stdout, c.Args[len(c.Args)-1]), []byte(a.output), 0o666),
		os.WriteFile(c.Stderr, []byte(a.stderr), 0o666),
	)
	for _, arg := range c.Args {
		if path, ok := strings.CutPrefix(arg, "--stats="); ok && (a.stats.Declined != "" || a.stats.Rows > 0 || a.stats.Strategy != "") {
			err = errors.Join(err, a.stats.Save(path))
		}
		if dir, ok := strings.CutPrefix(arg, "--profile="); ok {
			err = errors.Join(err, fakeProfiles(dir))
		}
	}
	return a.Exit, errors.Join(err, ctx.Err())
}

// fakeProfiles writes profiles in which sum.hot has three quarters of the job's 80 samples.
func fakeProfiles(dir string) error {
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "cpu"}, {Type: "alloc_space"}},
		PeriodType: &profile.ValueType{Type: "cpu"},
		Mapping:    []*profile.Mapping{{ID: 1, File: "/home/ann/bin/bench"}},
	}
	for i, name := range []string{"example.com/sum.cool", "runtime/pprof.StartCPUProfile", "example.com/sum.hot"} {
		f := &profile.Function{ID: uint64(i + 1), Name: name, Filename: "/home/ann/src/sum.go"}
		at := &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f}}}
		p.Function, p.Location = append(p.Function, f), append(p.Location, at)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{at}, Value: []int64{int64(20 * (i + 1)), int64(i + 1)}})
	}
	var data bytes.Buffer
	return errors.Join(p.Write(&data), os.Mkdir(dir, 0o777),
		os.WriteFile(filepath.Join(dir, child.CPUProfile), data.Bytes(), 0o666),
		os.WriteFile(filepath.Join(dir, child.MutexProfile), data.Bytes(), 0o666),
		os.WriteFile(filepath.Join(dir, child.BlockProfile), data.Bytes(), 0o666),
		os.WriteFile(filepath.Join(dir, child.HeapProfile), data.Bytes(), 0o666))
}

func (s *fakeSystem) try(ctx context.Context, t *testing.T, task Task, selection Selection) (*record.Run, error) {
	t.Helper()
	selection.Scale = Small
	plan, err := NewPlan([]Task{task}, selection)
	if err != nil {
		t.Fatal(err)
	}
	return plan.Run(ctx, s.config)
}

// complete runs the task to its end, and returns the record as it was saved.
func (s *fakeSystem) complete(t *testing.T, task Task, selection Selection) *record.Run {
	t.Helper()
	if _, err := s.try(t.Context(), t, task, selection); err != nil {
		t.Fatal(err)
	}
	return s.saved(t)
}

func (s *fakeSystem) saved(t *testing.T) *record.Run {
	t.Helper()
	run, err := record.Read(s.config.Out)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func wantResult(t *testing.T, c *record.Case, name string, outcome record.Outcome, samples int, detail string) {
	t.Helper()
	r := c.Result(name)
	if r == nil {
		t.Fatalf("%s has no row", name)
	}
	if r.Outcome != outcome || len(r.Samples) != samples || !strings.Contains(r.Detail, detail) {
		t.Errorf("%s is %s (%s) with %d samples, want %s (%s) with %d", name, r.Outcome, r.Detail, len(r.Samples), outcome, detail, samples)
	}
}
