// count=twopass: in skewed data the winners stand far above the rest. A first
// pass sums the lines in a small table of hash slots, and a second counts exactly
// the addresses in the heaviest slots. No address elsewhere can have more lines
// than its slot, so if the K-th count is above every such slot, the answer is
// proved and nothing was spilled. If not, two passes were wasted.

package topip

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const (
	sketchBits = 16
	// spareSlots is how many slots are recounted beyond twice K. Each one lowers the bar for the proof.
	spareSlots = 64
)

func countTwoPass(ctx context.Context, j *job) error {
	why, err := tryTwoPasses(ctx, j)
	if why == "" || err != nil {
		return err
	}
	j.fallback = why + ", so the addresses were counted in partitions"
	j.ranking.reset()
	return countPartitions(ctx, j)
}

// tryTwoPasses fills the ranking with a proved answer, or says why it could not.
func tryTwoPasses(ctx context.Context, j *job) (why string, err error) {
	if !j.canReadAgain() {
		return "a stream cannot be read twice", nil
	}
	if j.K > 1<<sketchBits/4 {
		return "-k is too large for the summary", nil
	}
	s, err := summarize(ctx, j)
	if err != nil {
		return "", err
	}
	summed := j.lines.counted
	bound := s.sumAt(2*j.K + spareSlots)
	err = partitionAll(ctx, j, func(ctx context.Context, do sink) error {
		return j.scan(ctx, func(worker int, b *batch) error {
			b.v4, b.v6 = keepAbove(s, bound, b.v4), keepAbove(s, bound, b.v6)
			return do(worker, b)
		})
	})
	switch {
	case j.lines.counted != summed:
		return "the input changed between the passes", err
	case bound > 0 && j.ranking.lowest() <= bound:
		return "the data is not skewed enough to prove the answer in two passes", err
	}
	return "", err
}

func (j *job) canReadAgain() bool {
	for _, source := range j.sources {
		// On some systems /dev/stdin is a regular file that goes on from where it was left.
		if !isPath(source) || strings.HasPrefix(source.Name, "/dev/std") || strings.HasPrefix(source.Name, "/dev/fd/") {
			return false
		}
		if info, err := os.Stat(source.Name); err != nil || !info.Mode().IsRegular() {
			return false
		}
	}
	return true
}

// A sketch is a count-min sketch of one row: a slot's sum bounds the count of every address in it.
type sketch struct {
	seed address.Seed
	sums [1 << sketchBits]uint64
}

func summarize(ctx context.Context, j *job) (*sketch, error) {
	total := &sketch{seed: address.NewSeed()}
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
		s.sums[address.Hash(key, s.seed)>>(64-sketchBits)]++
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
		if s.sums[address.Hash(key, s.seed)>>(64-sketchBits)] > bound {
			kept++
		}
	}
	return keys[:kept]
}
