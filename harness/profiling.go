package harness

import (
	"context"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// profileAll takes the untimed runs: for each strategy's profiles, in the task's first case that it finishes, and for evidence.
func (r *caseRun) profileAll(ctx context.Context) (err error) {
	for _, e := range r.contenders {
		profiled := func(c *record.Case) bool {
			earlier := c.Result(e.Name)
			return earlier != nil && earlier.CPUProfile != nil
		}
		switch {
		case !e.live() || e.Kind != record.Strategy && e.Kind != record.Naive || r.tooLongToRepeat(e):
		case !slices.ContainsFunc(r.recordedTask.Cases, profiled):
			err = r.profile(ctx, e)
		case e.Evidence == nil && (r.Params.BlockSize != 0 || r.answersQuestion(e)):
			err = r.profileOnce(ctx, e, new(profileSet))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// profile runs a contender under the profiler, and again until its samples are enough to show, if the time allows that.
func (r *caseRun) profile(ctx context.Context, e *contender) error {
	var set profileSet
	for runs := 1.0; ; runs++ {
		if err := r.profileOnce(ctx, e, &set); err != nil || !e.live() {
			return err
		}
		runsNeeded := runs * record.LeastProfileSamples / float64(set.samples())
		if runs >= runsNeeded || scaled(e.cost, runsNeeded) > r.profileTime(e) {
			return set.keep(r.Out, r.task.Name, e.Result, r.endsLadder(e))
		}
	}
}

func (r *caseRun) profileOnce(ctx context.Context, e *contender, set *profileSet) error {
	_, err := r.attempt(ctx, e, set)
	if err == nil && e.live() {
		e.Evidence = set.evidence
	}
	if set.noCounters != nil {
		r.run.Machine.NoCounters = set.noCounters.Error()
	}
	return err
}

// profileTime caps a contender's profiled runs. A run of the usual cases has time only for the two ends of the ladder.
func (r *caseRun) profileTime(e *contender) time.Duration {
	s := r.plan.selection
	if s.Scale == Full || s.chosen() || s.OwnData() || r.endsLadder(e) {
		return ByScale(s.Scale, 0, 5*time.Second, 30*time.Second)
	}
	return 0
}

// endsLadder is true for the default strategy, and for the naive program or, if the task has none, the first strategy.
func (r *caseRun) endsLadder(e *contender) bool {
	return r.isDefault(e) || e.Kind == record.Naive || r.task.Naive == nil && e == r.contenders[0]
}
