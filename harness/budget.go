package harness

import (
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

const (
	// enoughSamples is the fewest from which benchstat gives a confidence interval.
	enoughSamples = 6
	// headlineSamples is the fewest whose median withstands one slow run.
	headlineSamples = 3
	// quickRun is about the most that starting on fresh memory adds to a run.
	quickRun = 2 * time.Second
)

// A share is one contender's part of a case's time.
type share struct {
	cost time.Duration
	// runs is how many it gets after its first.
	runs int
}

// grow adds runs, up to limit, as far as left pays for them, and returns what they cost.
func (s *share) grow(limit int, left time.Duration) (spent time.Duration) {
	for s.runs < limit && spent+s.cost <= left {
		s.runs, spent = s.runs+1, spent+s.cost
	}
	return spent
}

// allot spends time on more runs, up to most each. It evens out the time that the
// contenders get, but nobody has more than enoughSamples while another could still be given one.
func allot(shares []*share, left time.Duration, most int) {
	// Stopping just short of an interval would be a waste, so the last few runs count as free.
	timeWithOneMore := func(s *share) time.Duration { return time.Duration(min(s.runs+1, enoughSamples-2)) * s.cost }
	for _, limit := range []int{enoughSamples, most} {
		for {
			var next *share
			for _, s := range shares {
				if s.runs < limit && s.cost <= left && (next == nil || timeWithOneMore(s) < timeWithOneMore(next)) {
					next = s
				}
			}
			if next == nil {
				break
			}
			left -= next.grow(next.runs+1, left)
		}
	}
}

// planSamples shares out the time that is not yet promised, by what each contender's latest
// run cost. It is called before every round, so a slow first run does not settle the matter.
func (r *race) planSamples() {
	field := slices.DeleteFunc(slices.Clone(r.entrants), func(e *entrant) bool { return !e.live() })
	fresh := slices.ContainsFunc(field, func(e *entrant) bool { return e.Planned == 0 })
	var shares []*share
	for _, e := range field {
		e.Planned = max(e.Planned, 1)
		s := &share{cost: e.cost, runs: e.Planned}
		if e.NoWarmUp {
			s.runs--
		}
		shares = append(shares, s)
	}

	left := r.left - r.promised()
	// However slow the first round was, the headline and the quick ones still get some time.
	atLeast := func(floor time.Duration) time.Duration {
		if fresh {
			return max(left, floor)
		}
		return left
	}
	if r.Count == 0 {
		// The headline is the ratio of the default to its best rival, so those two come first.
		if i := slices.IndexFunc(field, r.isDefault); i >= 0 {
			left -= shares[i].grow(headlineSamples-1, atLeast(max(r.Budget/2, 2*min(r.Budget, quickRun))))
		}
		if i := bestRival(field); i >= 0 {
			left -= shares[i].grow(headlineSamples-1, atLeast(r.Budget/2))
		}
		allot(shares, atLeast(r.Budget/6), ByScale(r.plan.selection.Scale, enoughSamples, 10, 10))
	}
	for i, e := range field {
		switch runs := max(shares[i].runs, r.Count); {
		case !e.NoWarmUp:
			e.Planned = runs
		case runs < enoughSamples && r.Count == 0:
			e.Planned = 1 + runs
		default: // Its first run was its warm-up.
			e.Planned, e.Samples, e.NoWarmUp = runs, e.Samples[1:], false
			if len(e.Samples) == 0 {
				e.Outcome = record.Pending
			}
		}
	}
	r.left = max(r.left, r.promised())
	r.end = time.Now().Add(r.promised())
}

// promised is the time that the planned samples and profiles will take.
func (r *race) promised() (total time.Duration) {
	for _, e := range r.entrants {
		total += time.Duration(e.Planned-len(e.Samples)) * e.cost
		if r.wantsProfile(e) {
			total += e.cost
		}
	}
	return total
}

func (r *race) isDefault(e *entrant) bool {
	return e.Kind == record.Strategy && e.Name == r.task.Strategies.Best
}

// bestRival returns the index of the peer or command with the fastest run on the whole input, or -1.
func bestRival(field []*entrant) int {
	best, least := -1, time.Duration(0)
	for i, e := range field {
		for _, s := range e.Samples {
			if !ours(e.Kind) && e.Slice == nil && (best < 0 || s.Wall < least) {
				best, least = i, s.Wall
			}
		}
	}
	return best
}
