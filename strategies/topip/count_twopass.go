// count=twopass: in skewed data the winners stand far above the rest. A first
// pass sums the lines in a small table of hash slots, and a second counts exactly
// the addresses in the heaviest slots. No address elsewhere can have more lines
// than its slot, so if the K-th count is above every such slot, the answer is
// proved and nothing was spilled. If not, two passes were wasted.

package topip

import (
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/groups/counter"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const (
	sketchBits = 16
	// spareSlots is how many slots are recounted beyond twice K. Each one lowers the bar for the proof.
	spareSlots = 64
)

func countTwoPass(ctx context.Context, j *job) (report, error) {
	fallBack := func(why string) {
		j.fallback = append(j.fallback, option.Messagef("%s, so the addresses were counted in partitions", why))
	}
	if why := whyOnePass(j); why != "" {
		fallBack(why)
		return countPartitions(ctx, j)
	}
	s, err := summarize(ctx, j)
	return func(ctx context.Context, to *ranking) error {
		// A drain wants every address, so there is nothing to prove.
		if to.drain == nil {
			why, err := secondPass(ctx, j, s, to)
			if why == "" || err != nil {
				return err
			}
			fallBack(why)
			to.top.Reset()
		}
		return recount(ctx, j, j.scan, to)
	}, err
}

func whyOnePass(j *job) string {
	for i := range j.inputs.Len() {
		if !j.inputs.Reopens(i) {
			return "a stream cannot be read twice"
		}
	}
	if j.K > 1<<sketchBits/4 {
		return "the ranking is too long for the summary"
	}
	return ""
}

// secondPass fills the ranking with a proved answer, or says why it could not.
func secondPass(ctx context.Context, j *job, s *sketch, to *ranking) (why string, err error) {
	summed, bound := j.lines.Counted, s.sumAt(2*j.K+spareSlots)
	err = recount(ctx, j, func(ctx context.Context, do sink) error {
		return j.scan(ctx, func(worker int, b *batch) error {
			b.v4, b.v6 = keepAbove(s, bound, b.v4), keepAbove(s, bound, b.v6)
			return do(worker, b)
		})
	}, to)
	switch last, _ := to.top.Bar(); {
	case j.lines.Counted != summed:
		return "the input changed between the passes", err
	case bound > 0 && last.Count <= bound:
		return "the data is not skewed enough to prove the answer in two passes", err
	}
	return "", err
}

// recount counts what scan finds in partitions, and frees these again.
func recount(ctx context.Context, j *job, scan func(context.Context, sink) error, to *ranking) error {
	defer j.releaseFrom(len(j.cleanups))
	report, err := partitionAll(ctx, j, scan)
	if err != nil {
		return err
	}
	return report(ctx, to)
}

// A sketch is a count-min sketch of one row: a slot's sum bounds the count of every address in it.
type sketch struct {
	seed counter.Seed
	sums [1 << sketchBits]uint64
}

func summarize(ctx context.Context, j *job) (*sketch, error) {
	total := &sketch{seed: counter.NewSeed()}
	byWorker := make([]*sketch, j.plan.Workers)
	err := j.scan(ctx, func(worker int, b *batch) error {
		if byWorker[worker] == nil {
			byWorker[worker] = &sketch{seed: total.seed}
		}
		addToSketch(byWorker[worker], b.v4)
		addToSketch(byWorker[worker], b.v6)
		return nil
	})
	for _, s := range byWorker {
		for i := 0; s != nil && i < len(s.sums); i++ {
			total.sums[i] += s.sums[i]
		}
	}
	return total, err
}

func addToSketch[K address.Key](s *sketch, keys []K) {
	for _, key := range keys {
		s.sums[counter.Hash(key, s.seed)>>(64-sketchBits)]++
	}
}

// sumAt returns the sum that no more than rank slots exceed.
func (s *sketch) sumAt(rank int) uint64 {
	sorted := slices.Clone(s.sums[:])
	slices.Sort(sorted)
	return sorted[len(sorted)-1-rank]
}

func keepAbove[K address.Key](s *sketch, bound uint64, keys []K) []K {
	kept := 0
	for _, key := range keys {
		keys[kept] = key
		if s.sums[counter.Hash(key, s.seed)>>(64-sketchBits)] > bound {
			kept++
		}
	}
	return keys[:kept]
}
