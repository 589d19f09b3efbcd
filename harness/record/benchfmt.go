package record

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/perf/benchfmt"
)

// writeBenchmarks writes the samples of the base rows, or of all others, in Go's benchmark format.
//
// The date, commit and Go version stay out of it: benchstat puts results into
// separate tables when a file-level key differs, and those are what one compares across.
func (r *Run) writeBenchmarks(w io.Writer, base bool) error {
	out := benchfmt.NewWriter(w)
	for _, task := range r.Tasks {
		line := benchfmt.Result{Iters: 1, Config: []benchfmt.Config{
			{Key: "goos", Value: []byte(r.Machine.OS), File: true},
			{Key: "goarch", Value: []byte(r.Machine.Arch), File: true},
			{Key: "cpu", Value: []byte(r.Machine.CPU), File: true},
			{Key: "task", Value: []byte(task.Name), File: true},
		}}
		for _, c := range task.Cases {
			for _, result := range c.Results {
				if (result.Kind == Base) != base {
					continue
				}
				line.Name = fmt.Appendf(nil, "%s-%d", benchmarkName(task, c, result), r.Machine.Cores)
				for _, sample := range result.Samples {
					line.Values = benchmarkValues(c, result, sample)
					if err := out.Write(&line); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// benchmarkName makes each parameter and axis a /key=value, which benchstat can turn into columns.
func benchmarkName(task *Task, c *Case, r *Result) string {
	contender := r.Name
	switch r.Kind {
	case Strategy:
	case Base:
		contender = r.BaseOf
	case Engine:
		contender = "on=" + r.Name
	case Naive, Twin, Ceiling:
		contender = "control=" + r.Name
	case Peer, Command:
		contender = string(r.Kind) + "=" + strings.ReplaceAll(r.Name, "/", "_")
	}
	name := strings.ToUpper(task.Name[:1]) + task.Name[1:] + "/case=" + c.Label() + "/" + contender
	if r.Slice != nil {
		name += fmt.Sprintf("/slice=%drows", r.Slice.Rows)
	}
	return strings.Join(strings.FieldsFunc(name, unicode.IsSpace), "_")
}

func benchmarkValues(c *Case, r *Result, s Sample) []benchfmt.Value {
	input := c.Input
	if r.Slice != nil {
		input = *r.Slice
	}
	var values []benchfmt.Value
	// A zero is a figure that was not measured.
	add := func(value float64, unit string) {
		if value > 0 {
			values = append(values, benchfmt.Value{Value: value, Unit: unit})
		}
	}
	perSecond := func(n int64) float64 { return float64(int64(float64(n) / s.Wall.Seconds())) }
	add(float64(s.Wall), "ns/op")
	add(perSecond(input.Bytes), "B/s")
	add(perSecond(input.Rows), "rows/s")
	add(float64(s.CPU), "cpu-ns/op")
	add(float64(s.PeakRSS), "peak-RSS-bytes")
	add(float64(s.AllocBytes), "B/op")
	add(float64(s.Allocs), "allocs/op")
	return values
}
