package harness

import (
	"io"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestEveryoneGetsTheLeastCountBeforeAnyGetsMore(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		a.Sample.Wall = time.Millisecond + time.Duration(map[string]int{naive: 70, rung: 11, "peer": 15, "weak": 25}[name])*time.Second
	})
	task := withPeers(Peer{Name: "peer", Command: []string{"peer"}}, Peer{Name: "weak", Command: []string{"weak"}})
	c := s.complete(t, task, Selection{Strategies: []string{"ladder"}}).Tasks[0].Cases[0]
	wantResult(t, c, naive, record.OK, 1, "") // Two more runs would pass the cap by themselves.
	wantResult(t, c, "weak", record.OK, 1, "")
	for _, name := range []string{rung, best, "peer"} {
		wantResult(t, c, name, record.OK, record.LeastSamples, "")
	}
}

func TestSpareTimeGoesToTheClosestRivals(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		a.Sample.Wall = map[string]time.Duration{naive: 50 * time.Minute, rung: 11 * time.Minute, best: 10 * time.Minute, TwinName: 10 * time.Minute}[name]
	})
	c := s.complete(t, sumTask(nil), Selection{Strategies: []string{"ladder"}, Budget: 330 * time.Minute}).Tasks[0].Cases[0]
	wantResult(t, c, naive, record.OK, record.LeastSamples, "")
	if n := len(c.Result(rung).Samples); n <= record.LeastSamples {
		t.Errorf("the closest rival has %d samples", n)
	}
}

func TestEqualCodeIsTimedOnce(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		a.stats.Strategy = map[string]string{best: rung, rung: rung, other: other}[name]
	})
	c := s.complete(t, sumTask(nil), Selection{}).Tasks[0].Cases[0]
	wantResult(t, c, best, record.OK, 10, "")
	wantResult(t, c, other, record.OK, 10, "")
	wantResult(t, c, rung, record.Same, 0, "")
	if c.Result(best).Resolved != rung || c.Result(rung).SameAs != best || s.runs(rung) != 1 {
		t.Errorf("the default resolved to %q; its equal ran %d times", c.Result(best).Resolved, s.runs(rung))
	}
}

func TestTheEndsOfTheLadderAreProfiledUntilTheSamplesAreEnough(t *testing.T) {
	t.Parallel()
	c := newFakeSystem(t, nil).complete(t, sumTask(nil), Selection{}).Tasks[0].Cases[0]
	for name, want := range map[string]int64{naive: 240, rung: 80, best: 240} {
		if got := c.Result(name).CPUProfile.Samples; got != want {
			t.Errorf("the profile of %s has %d samples, want %d", name, got, want)
		}
	}
}

func TestTheNaiveProgramIsCheckedAndKeepsItsStacks(t *testing.T) {
	t.Parallel()
	task := sumTask(func(_ *Env, _ Params, w *Workload) error {
		w.Naive = []string{"numbers.txt"}
		return nil
	})
	task.Naive = func([]string, io.Writer) error { return nil }
	c := newFakeSystem(t, nil).complete(t, task, Selection{}).Tasks[0].Cases[0]
	if got, want := c.Result(NaiveName).CPUProfile.Stacks, map[string]int64{"sum.cool": 60, "sum.hot": 180}; !maps.Equal(got, want) {
		t.Errorf("its stacks are %v, want %v", got, want)
	}
	wrong := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		if name == NaiveName {
			a.output = "41\n"
		}
	})
	if n := Failures(wrong.complete(t, task, Selection{})); n != 1 {
		t.Errorf("a wrong naive program counts as %d failures", n)
	}
}

func TestPairsRunBackToBackAndTakeTurns(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, nil)
	s.config.BaseVersion = "bench v1"
	c := s.complete(t, withPeers(Peer{Name: "peer"}), Selection{Against: "old-bench"}).Tasks[0].Cases[0]
	const base = "base:" + best
	wantResult(t, c, best, record.OK, leastPairs, "")
	wantResult(t, c, base, record.OK, leastPairs, "")
	if want := []string{best, base, best, base, base, best, best, base}; len(c.Results) != 2 || !slices.Equal(s.names[:len(want)], want) {
		t.Errorf("%d rows ran in the order %v", len(c.Results), s.names)
	}
	if args := s.commands[1].Args; args[0] != "old-bench" || !slices.Contains(args, "--strategy=") {
		t.Errorf("the base must run its own default, not %v", args)
	}
}

func TestNoisyPairsGoOnToTheLimit(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, before int, a *fakeRun) {
		if name == best {
			a.Sample.Wall *= time.Duration(1 + before%4)
		}
	})
	wantResult(t, s.complete(t, sumTask(nil), Selection{Against: "old-bench"}).Tasks[0].Cases[0], best, record.OK, mostPairs, "")
}

func TestABaseThatLacksTheTaskFailsNothing(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		if name != best {
			a.Failure, a.Status, a.stderr = "exit status 2", 2, "bench: there is no task\n"
		}
	})
	run := s.complete(t, sumTask(nil), Selection{Against: "old-bench"})
	wantResult(t, run.Tasks[0].Cases[0], "base:"+best, record.Unavailable, 0, "no task")
	wantResult(t, run.Tasks[0].Cases[0], best, record.OK, 1, "")
}

func TestASlowFirstRunCostsNoSamples(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, before int, a *fakeRun) {
		if name == best && before == 0 {
			a.Sample.Wall = 20 * time.Second
		}
	})
	c := s.complete(t, sumTask(nil), Selection{Strategies: []string{"default"}}).Tasks[0].Cases[0]
	wantResult(t, c, best, record.OK, 10, "")
	if r := c.Result(best); r.NoWarmUp || r.Samples[0].Wall != time.Millisecond {
		t.Error("the slow run stands as a sample")
	}
}

func TestTheEstimateFollowsTheCount(t *testing.T) {
	plan, err := NewPlan([]Task{sumTask(nil)}, Selection{Budget: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	for count, want := range map[int]time.Duration{0: time.Hour, 1: time.Minute, 28: 10 * time.Minute} {
		if got := plan.tasks[0].cases[0].timeToRun(count); got != want {
			t.Errorf("a count of %d is to take %v, want %v", count, got, want)
		}
	}
}
