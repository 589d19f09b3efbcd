package stats

import (
	"math"
	"slices"
)

// Change is the ratio of new times to old ones, with its confidence interval.
type Change struct {
	Ratio float64
	// Lo and Hi are zero if there were too few pairs for an interval.
	Lo, Hi float64
}

// Pairs estimates the change from base[i] to head[i], of which there is at least one.
// The two runs of a pair meet the same machine, so its drift cancels in their ratio.
//
// The estimate is Hodges and Lehmann's, and the interval is that of Wilcoxon's signed-rank test.
// Several comparisons that are judged together get wider intervals, so that all hold at once with 95% confidence.
func Pairs(base, head []float64, comparisons int) Change {
	n := min(len(base), len(head))
	var means Sample // the geometric mean of every two ratios
	for i := range n {
		for j := range i + 1 {
			means = append(means, math.Sqrt(head[i]/base[i]*head[j]/base[j]))
		}
	}
	slices.Sort(means)
	change := Change{Ratio: means.Median()}

	z := math.Sqrt2 * math.Erfinv(1-alpha/float64(comparisons))
	deviation := math.Sqrt(float64(n*(n+1)*(2*n+1)) / 24)
	if outside := float64(len(means)-1)/2 - z*deviation; outside >= 0 {
		change.Lo, change.Hi = means[int(outside)], means[len(means)-1-int(outside)]
	}
	return change
}

// Precise reports whether enough pairs have been timed: their ratio is known to within about 4%.
// It ignores what the ratio is, so stopping on it favours no verdict.
func Precise(base, head []float64) bool {
	const leastPairs, width = 16, 1.08
	if min(len(base), len(head)) < leastPairs {
		return false
	}
	change := Pairs(base, head, 1)
	return change.Hi <= change.Lo*width
}
