package harness

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

const (
	// enoughSamples is the fewest from which benchstat gives a confidence interval.
	enoughSamples = 6
	mostSamples   = 10
)

// firstRound runs every contender once, simplest first.
func (r *caseRun) firstRound(ctx context.Context) error {
	for _, e := range r.contenders {
		for _, s := range e.Samples { // A resumed run has some.
			e.cost, e.spent = s.Wall, e.spent+s.Wall
		}
		if e.live() && (len(e.Samples) == 0 || !e.NoWarmUp) {
			if err := r.firstRun(ctx, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// firstRun is a warm-up. Unless a count is set, it stands as a sample until the contender has enough others.
func (r *caseRun) firstRun(ctx context.Context, e *contender) error {
	if r.Count > 0 || len(e.Samples) > 0 || r.plan.selection.Against != "" {
		_, err := r.attempt(ctx, e, nil)
		return err
	}
	e.NoWarmUp = true
	return r.sample(ctx, e)
}

// rounds interleaves the contenders, so that a slow spell of the machine falls on all alike.
func (r *caseRun) rounds(ctx context.Context) error {
	order := rand.New(rand.NewPCG(r.Seed, 0))
	for due := r.due(); len(due) > 0; due = r.due() {
		order.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
		for _, e := range due {
			if err := r.sample(ctx, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// due returns the contenders of the next round: those below the least count or,
// if there are none, the closest rivals that fit into half of the time that is left.
func (r *caseRun) due() []*contender {
	due := items.Filter(r.contenders, (*contender).live)
	belowLeast := items.Filter(due, r.belowLeastCount)
	if len(belowLeast) > 0 || r.Count > 0 {
		return belowLeast
	}
	due = slices.DeleteFunc(due, func(e *contender) bool { return len(e.Samples) >= mostSamples })
	room := r.timeLeft() / 2
	closestFirst := slices.SortedStableFunc(slices.Values(due), func(a, b *contender) int { return cmp.Compare(r.distance(a), r.distance(b)) })
	for _, e := range closestFirst {
		if e.cost <= room {
			room -= e.cost
		} else {
			due = slices.DeleteFunc(due, func(other *contender) bool { return other == e })
		}
	}
	return due
}

// distance is small where more samples could change a verdict: in a question, or near the default's time.
func (r *caseRun) distance(e *contender) float64 {
	i := slices.IndexFunc(r.contenders, r.isDefault)
	switch {
	case r.answersQuestion(e) || r.isDefault(e):
		return 0
	case e.Kind == record.Ceiling || e.Slice != nil:
		return math.Inf(1)
	case i < 0 || len(r.contenders[i].Samples) == 0:
		return e.cost.Seconds()
	}
	return math.Abs(math.Log(slices.Min(seconds(e.Samples)) / slices.Min(seconds(r.contenders[i].Samples))))
}

// answersQuestion reports whether one of the case's questions compares e, or a strategy with the same code.
func (r *caseRun) answersQuestion(e *contender) bool {
	return slices.ContainsFunc(r.Questions, func(q record.Question) bool {
		return slices.ContainsFunc(q.Strategies, func(name string) bool { return cmp.Or(r.recorded.Result(name).SameAs, name) == e.Name })
	})
}

// belowLeastCount leaves out a contender whose least count alone would pass the case's time cap, and an outclassed peer.
func (r *caseRun) belowLeastCount(e *contender) bool {
	if r.Count > 0 {
		return len(e.Samples) < r.Count
	}
	missing := record.LeastSamples - len(e.Samples)
	return missing > 0 && time.Duration(missing)*e.cost <= r.Budget && !r.outclassed(e)
}

// outclassed reports whether e is a peer that no verdict will rest on, since another is faster by a quarter in every run.
func (r *caseRun) outclassed(e *contender) bool {
	return e.Kind == record.Peer && slices.ContainsFunc(r.contenders, func(other *contender) bool {
		return other.Kind == record.Peer && other.dataset == e.dataset && len(other.Samples) > 0 &&
			1.25*slices.Max(seconds(other.Samples)) < slices.Min(seconds(e.Samples))
	})
}

func (r *caseRun) timeLeft() time.Duration {
	left := r.Budget
	for _, e := range r.contenders {
		left -= e.spent
	}
	return left
}

func (r *caseRun) sample(ctx context.Context, e *contender) error {
	sample, err := r.attempt(ctx, e, nil)
	if err != nil || !e.live() {
		return err
	}
	e.Outcome, e.Samples = record.OK, append(e.Samples, sample)
	if e.NoWarmUp && len(e.Samples) > enoughSamples {
		e.Samples, e.NoWarmUp = e.Samples[1:], false
	}
	return nil
}
