// Package stats holds the rules by which measurements are compared: [Compare] for
// independent samples, and [Pairs] for two builds that were timed in turns.
package stats

import (
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/bulkbench/bulkbench/harness/record"
)

const (
	// MinSamples is the fewest samples a side on which anything is decided.
	MinSamples = record.LeastSamples
	// MinGap is the least noise floor: a smaller ratio is always a tie.
	MinGap = 1.05
	// TieGap is the largest ratio that can be a tie.
	TieGap = 1.15
	// wideGap is the least ratio that counts where the samples are too few for a significance test.
	wideGap = 1.25

	alpha = 0.05
)

// Sample is repeated measurements of one thing, in ascending order.
type Sample []float64

// Of measures each item.
func Of[T any](items []T, measure func(T) float64) Sample {
	s := make(Sample, len(items))
	for i, item := range items {
		s[i] = measure(item)
	}
	slices.Sort(s)
	return s
}

// Median needs at least one value.
func (s Sample) Median() float64 { return (s[(len(s)-1)/2] + s[len(s)/2]) / 2 }

// Max needs at least one value.
func (s Sample) Max() float64 { return s[len(s)-1] }

// Interval is benchstat's 95% confidence interval of the median. There is none below six values.
func (s Sample) Interval() (lo, hi float64, ok bool) {
	if len(s) < 6 {
		return 0, 0, false
	}
	summary := benchmath.AssumeNothing.Summary(s.benchmath(), 1-alpha)
	return summary.Lo, summary.Hi, true
}

// Times multiplies every value by a positive factor.
func (s Sample) Times(factor float64) Sample {
	return Of(s, func(v float64) float64 { return v * factor })
}

func (s Sample) benchmath() *benchmath.Sample {
	return benchmath.NewSample(s, &benchmath.DefaultThresholds)
}

// Verdict says how one sample stands to another.
type Verdict int

// The verdicts. For times, Less is faster.
const (
	Unknown Verdict = iota
	Less
	Tie
	More
)

// Compare is the rule behind every rank, sweep, claim, chart and piece of advice.
// The noise floor is the ratio that equal code has shown on this machine, or 0.
func Compare(a, b Sample, noiseFloor float64) Verdict {
	if min(len(a), len(b)) < MinSamples {
		return Unknown
	}
	verdict := Less
	if a.Median() > b.Median() {
		a, b, verdict = b, a, More
	}
	overFloor := b.Median() > a.Median()*max(noiseFloor, MinGap)
	handicapped := a.Times(MinGap)
	apart := handicapped.Max() < b[0]
	shown := apart && b.Median() > a.Median()*wideGap
	if len(a)+len(b) >= 8 { // On fewer, the Mann-Whitney test cannot reach alpha.
		shown = benchmath.AssumeNothing.Compare(handicapped.benchmath(), b.benchmath()).P <= alpha
	}
	switch {
	case overFloor && shown:
		return verdict
	case overFloor && apart, b.Median() > a.Median()*TieGap:
		return Unknown
	default:
		return Tie
	}
}
