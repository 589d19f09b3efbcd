package harness

import (
	"slices"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestTheHeadlineIsSampledBeforeSlowRungs(t *testing.T) {
	t.Parallel()
	s := newStage(t, func(name string, _ int, a *act) {
		seconds := map[string]int{naive: 70, rung: 11, best: 4, TwinName: 4, "quick": 9, "slow": 12}
		a.Sample.Wall = time.Duration(seconds[name]) * time.Second
	})
	task := withPeers(Peer{Name: "slow", Command: []string{"slow"}}, Peer{Name: "quick", Command: []string{"quick"}})
	c := s.perform(t, task, Selection{Strategies: []string{"ladder"}}).Tasks[0].Cases[0]
	wantResult(t, c, "quick", record.OK, 3, "")
	wantResult(t, c, "slow", record.OK, 1, "")
	wantResult(t, c, rung, record.OK, 1, "")
	if n := len(c.Result(best).Samples); n < headlineSamples {
		t.Errorf("the default has %d samples", n)
	}
}

func TestASlowFirstRunCostsNoSamples(t *testing.T) {
	t.Parallel()
	s := newStage(t, func(name string, before int, a *act) {
		if name == best && before == 0 {
			a.Sample.Wall = 20 * time.Second
		}
	})
	c := s.perform(t, sumTask(nil), Selection{Strategies: []string{"default"}}).Tasks[0].Cases[0]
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

func TestAllotGivesEnoughSamplesBeforeMore(t *testing.T) {
	for left, want := range map[time.Duration][]int{0: {0, 0, 0}, 20: {10, 1, 0}, 66: {6, 6, 0}, 170: {10, 6, 1}, 1e4: {10, 10, 10}} {
		shares := []*share{{cost: 1}, {cost: 10}, {cost: 100}}
		allot(shares, left, 10)
		if got := []int{shares[0].runs, shares[1].runs, shares[2].runs}; !slices.Equal(got, want) {
			t.Errorf("%d gives %v, want %v", left, got, want)
		}
	}
}
