package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestResumeFinishesARunStoppedAtAnyPoint(t *testing.T) {
	t.Parallel()
	for _, stopAt := range []int{1, 3, 5, 6, 9, 15, 17, 20, 24} {
		t.Run(fmt.Sprint(stopAt), func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			s := newFakeSystem(t, nil)
			s.config.Count = 2
			s.script = func(_ string, _ int, a *fakeRun) {
				a.Sample.CPU = time.Duration(len(s.names)) // This tells each sample from the rest.
				if len(s.names) == stopAt {
					cancel()
				}
			}
			own, _ := ownTask()
			task := withCases(own, func(*Case) {}, func(c *Case) { c.Name = "second" })
			if _, err := s.try(ctx, t, task, Selection{}); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			partial := s.saved(t)
			if left, _ := os.ReadDir(s.config.Scratch); partial.Complete || len(left) > 0 {
				t.Fatalf("complete %v, and left %v", partial.Complete, left)
			}

			s.config.Resume = s.saved(t)
			run := s.complete(t, task, Selection{})
			for i, c := range run.Tasks[0].Cases {
				for _, r := range c.Results {
					wantResult(t, c, r.Name, record.OK, 2, "")
					if old := partial.Tasks[0].Cases[i].Result(r.Name); old != nil &&
						!slices.Equal(old.Samples, r.Samples[:len(old.Samples)]) {
						t.Errorf("%s lost the samples that it had", r.Name)
					}
					if profiled := r.CPUProfile != nil; profiled != (i == 0 && r.Kind == record.Strategy) {
						t.Errorf("%s in case %d: profiled %v", r.Name, i, profiled)
					}
				}
			}
			if !run.Complete || run.Tasks[0].Cases[0].CheckedAgainst != naive {
				t.Errorf("complete %v, checked against %q", run.Complete, run.Tasks[0].Cases[0].CheckedAgainst)
			}
		})
	}
}

func TestResumeRefusesAnotherPlanOrMachine(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, nil)
	s.config.Count = 1
	s.config.Resume = s.complete(t, sumTask(nil), Selection{})
	if _, err := s.try(t.Context(), t, sumTask(nil), Selection{Strategies: []string{"default"}}); err == nil || !strings.Contains(err.Error(), "other cases") {
		t.Errorf("another plan: %v", err)
	}
	if _, err := s.try(t.Context(), t, sumTask(nil), Selection{Request: Request{DB: "other.db"}}); err == nil || !strings.Contains(err.Error(), "--db") {
		t.Errorf("another database: %v", err)
	}
	s.config.Resume.Machine.Cores++
	if _, err := s.try(t.Context(), t, sumTask(nil), Selection{}); err == nil || !strings.Contains(err.Error(), "this machine") {
		t.Errorf("another machine: %v", err)
	}
}

func TestResumeRefusesAnotherCommandOfTheSameName(t *testing.T) {
	t.Parallel()
	with := func(program string) Selection { return Selection{Commands: []Command{{"mine", []string{program}}}} }
	s := newFakeSystem(t, nil)
	s.config.Count = 1
	s.config.Resume = s.complete(t, sumTask(nil), with("old"))
	s.complete(t, sumTask(nil), with("old"))
	if _, err := s.try(t.Context(), t, sumTask(nil), with("new")); err == nil || !strings.Contains(err.Error(), "--cmd") {
		t.Errorf("got %v", err)
	}
}

func TestSamplesAreOnDiskBeforeTheNextLongRun(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, nil)
	s.script = func(name string, before int, a *fakeRun) {
		a.Sample.Wall = time.Second
		if name == TwinName && before > 1 {
			saved := before
			if before > enoughSamples {
				saved-- // Its first run has become its warm-up.
			}
			wantResult(t, s.saved(t).Tasks[0].Cases[0], name, record.OK, saved, "")
		}
	}
	s.complete(t, sumTask(nil), Selection{})
	if s.runs(TwinName) < 3 {
		t.Error("the check never ran")
	}
}

func TestAFaultOfTheMachineIsNobodysOutcome(t *testing.T) {
	t.Parallel()
	for want, message := range map[string]string{
		"the disk filled up": "bench: write output: " + syscall.ENOSPC.Error(),
		"the server is down": "bench: connection refused",
	} {
		broken := false
		task := sumTask(func(env *Env, _ Params, _ *Workload) error {
			env.Need(func(context.Context) error {
				if broken {
					return errors.New("the server is down")
				}
				return nil
			})
			return nil
		})
		s := newFakeSystem(t, func(_ string, before int, a *fakeRun) {
			if broken = before == 1; broken {
				a.Failure, a.stderr = "exit status 1", message
			}
		})
		s.config.Count = 1
		only := Selection{Strategies: []string{"default"}}
		if _, err := s.try(t.Context(), t, task, only); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %s", err, want)
		}
		s.script, s.config.Resume = nil, s.saved(t)
		wantResult(t, s.complete(t, task, only).Tasks[0].Cases[0], best, record.OK, 1, "")
	}
}
