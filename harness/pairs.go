package harness

import (
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A strategy and its base get this many pairs of samples, as precision asks and the case's time allows.
const (
	leastPairs = 16
	mostPairs  = 100
)

// pairedRounds runs each strategy and its base back to back, so that both meet the same state of the machine.
func (r *caseRun) pairedRounds(ctx context.Context) error {
	for {
		due := items.Filter(r.contenders, r.wantsPair)
		if len(due) == 0 {
			return r.sampleUnpaired(ctx)
		}
		for _, head := range due {
			if err := r.samplePair(ctx, head); err != nil {
				return err
			}
		}
	}
}

func (r *caseRun) wantsPair(head *contender) bool {
	if head.base == nil || !head.live() || !head.base.live() {
		return false
	}
	pairs := min(len(head.Samples), len(head.base.Samples))
	if r.Count > 0 {
		return pairs < r.Count
	}
	return pairs < leastPairs ||
		pairs < mostPairs && r.timeLeft() > 0 && !stats.Precise(seconds(head.base.Samples[:pairs]), seconds(head.Samples[:pairs]))
}

// samplePair lets the two take turns at going first.
func (r *caseRun) samplePair(ctx context.Context, head *contender) error {
	pair := []*contender{head, head.base}
	pairs := min(len(head.Samples), len(head.base.Samples))
	if pairs%2 == 1 {
		slices.Reverse(pair)
	}
	for _, e := range pair {
		e.Samples = e.Samples[:pairs] // An interrupt may have left half a pair.
		if err := r.sample(ctx, e); err != nil {
			return err
		}
	}
	return nil
}

// sampleUnpaired finishes the rows whose partner has failed, so that the record shows that they work.
func (r *caseRun) sampleUnpaired(ctx context.Context) error {
	for _, e := range r.contenders {
		if e.Outcome == record.Pending {
			if err := r.sample(ctx, e); err != nil {
				return err
			}
		}
	}
	return nil
}

func seconds(samples []record.Sample) []float64 {
	return items.Map(samples, func(s record.Sample) float64 { return s.Wall.Seconds() })
}
