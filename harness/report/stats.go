package report

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

const (
	confidence = 0.95
	// plainGap is the ratio from which a difference counts when there are too few samples to test it.
	plainGap = 1.25
)

// samples are repeated measurements of one thing, in ascending order. There is at least one.
type samples []float64

func gather(from []record.Sample, value func(record.Sample) float64) samples {
	values := make(samples, len(from))
	for i, s := range from {
		values[i] = value(s)
	}
	slices.Sort(values)
	return values
}

// measure is a quantity that contenders are compared by.
type measure struct {
	of     func(record.Sample) float64
	format func(float64) string
}

func measureOf(m lesson.Measure) measure {
	return [...]measure{
		lesson.Time:      {func(s record.Sample) float64 { return s.Wall.Seconds() }, formatSeconds},
		lesson.CPU:       {func(s record.Sample) float64 { return s.CPU.Seconds() }, formatSeconds},
		lesson.Memory:    {func(s record.Sample) float64 { return float64(s.PeakRSS) }, formatBytes},
		lesson.Allocated: {func(s record.Sample) float64 { return float64(s.AllocBytes) }, formatBytes},
		lesson.TempDisk:  {func(s record.Sample) float64 { return float64(s.TempDisk) }, formatBytes},
	}[m]
}

func (s samples) benchmath() *benchmath.Sample {
	return benchmath.NewSample(s, &benchmath.DefaultThresholds)
}

// summary is the median with its interval, which is infinite below six samples.
func (s samples) summary() benchmath.Summary {
	return benchmath.AssumeNothing.Summary(s.benchmath(), confidence)
}

func (s samples) median() float64 { return s.summary().Center }
func (s samples) max() float64    { return s[len(s)-1] }

func (s samples) hasInterval() bool { return !math.IsInf(s.summary().Hi, 0) }

func (s samples) times(factor float64) samples {
	scaled := make(samples, len(s))
	for i, v := range s {
		scaled[i] = v * factor
	}
	return scaled
}

// test is benchstat's comparison: a Mann-Whitney U test.
func test(a, b samples) benchmath.Comparison {
	return benchmath.AssumeNothing.Compare(a.benchmath(), b.benchmath())
}

// testable reports whether a and b are numerous enough for the test ever to find a difference.
func testable(a, b samples) bool {
	orders := 1.0 // ways to interleave a and b, of which two keep them apart
	for i := range a {
		orders *= float64(len(b)+i+1) / float64(i+1)
	}
	return 2/orders <= benchmath.DefaultThresholds.CompareAlpha
}

// judge returns -1 if a is clearly less than b, +1 if clearly more, and 0 for a tie.
// Medians whose ratio is within noise, 1 or more, always tie.
func judge(a, b samples, noise float64) int {
	order := cmp.Compare(a.median(), b.median())
	if order > 0 {
		a, b = b, a
	}
	var clear bool
	if testable(a, b) {
		result := test(a, b)
		clear = result.P <= result.Alpha
	} else {
		clear = a.max() < b[0] && a.median()*plainGap < b.median()
	}
	if !clear || b.median() <= a.median()*noise {
		return 0
	}
	return order
}
