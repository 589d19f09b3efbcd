package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

const throughputCaption = "Bars show throughput: longer is faster. Whiskers span the 95% interval, and n counts the samples."

func ratiosTo(reference string) string {
	return " Ratios are to " + reference + "; ? means that the winner is not known."
}

// figure gives a chart of a table all that it needs to stand alone.
func (r *Report) figure(t *analysis.Table, name, title, caption string, c chart.Chart) doc.Figure {
	return doc.Figure{
		Name: t.Title() + " " + name, Title: t.Task.Name + ": " + title, Caption: caption, Chart: c,
		Source: r.title(t) + " · " + hardware(t.Run.Machine),
	}
}

// figures draws those charts of a table for which it has enough rows.
func (r *Report) figures(t *analysis.Table) doc.Gallery {
	var gallery doc.Gallery
	if len(t.Ranked) > 0 {
		gallery = append(gallery, r.figure(t, "ranking", "ranking", throughputCaption, ranking(t)))
	}
	if c, rows := costs(t); len(rows) > 1 {
		gallery = append(gallery, r.figure(t, "memory", "time against memory",
			"Lower left is better. The dotted line is the Pareto front: nothing beats its points on both counts. Each point has "+countRange(rows)+".", c))
	}
	if c := ladder(t); len(c) > 1 {
		gallery = append(gallery, r.figure(t, "ladder", "the ladder, from naive to default", throughputCaption+ratiosTo("the rung before"), c))
	}
	if c := axisEffects(t); len(c) > 1 {
		gallery = append(gallery, r.figure(t, "axes", "the effect of each axis", throughputCaption+ratiosTo("the default, of which each bar changes one choice"), c))
	}
	return gallery
}

// countRange gives the rows' numbers of samples, as in "n=3 to 10".
func countRange(rows []*analysis.Row) string {
	n := items.Map(rows, func(r *analysis.Row) int { return len(r.Time) })
	if slices.Min(n) == slices.Max(n) {
		return fmt.Sprint("n=", n[0])
	}
	return fmt.Sprintf("n=%d to %d", slices.Min(n), slices.Max(n))
}

func tone(r *analysis.Row) chart.Tone {
	switch {
	case r.IsDefault():
		return chart.Best
	case r.Ours() || r.Kind == record.Naive:
		return chart.Ours
	case r.Foreign():
		return chart.Peer
	default:
		return chart.Limit
	}
}

// bar draws a row's throughput. If there is a reference, the note starts with the speed over it.
func bar(r, reference *analysis.Row) chart.Bar {
	b := chart.Bar{Label: r.ShortName(), Note: timeText(r).Bare(), Tone: tone(r)}
	if !r.Finished() {
		return b
	}
	b.Value, b.Note = r.Rate(), fmt.Sprintf("%s, n=%d", throughput(r), len(r.Time))
	if lo, hi, ok := r.Time.Interval(); ok {
		b.Lo, b.Hi = r.Work()/hi, r.Work()/lo
	}
	if !r.Whole() {
		b.Note += ", slice"
	}
	if reference != nil && reference != r && reference.Finished() {
		b.Note = markedRatio(r.Rate()/reference.Rate(), r.RateAgainst(reference)).Bare() + " · " + b.Note
	}
	return b
}

func ranking(t *analysis.Table) chart.Bars {
	return items.Map(items.Filter(t.Rows, func(r *analysis.Row) bool {
		if r.Kind == record.Ceiling { // One far above the rest would squash the bars that matter.
			return r == t.Ceiling() && r.SpeedOver(t.Ranked[0]) < 4
		}
		return r.Finished() && !r.Repeat() || r.HitLimit()
	}), func(r *analysis.Row) chart.Bar { return bar(r, nil) })
}

var (
	timeAxis   = chart.Axis{Title: "time", Format: func(v float64) string { return trimZeros(formatSeconds(v)) }}
	memoryAxis = chart.Axis{Title: "anonymous memory", Format: func(v float64) string { return trimZeros(formatBytes(v)) }}
)

func costs(t *analysis.Table) (chart.Scatter, []*analysis.Row) {
	importance := func(r *analysis.Row) int {
		return slices.Index([]bool{r.IsDefault(), r.Foreign(), r.OnFront(), r == t.Baseline(), true}, true)
	}
	rows := items.Filter(t.Ranked, func(r *analysis.Row) bool { return r.Memory() > 0 })
	slices.SortStableFunc(rows, func(a, b *analysis.Row) int { return importance(a) - importance(b) })
	return chart.Scatter{X: memoryAxis, Y: timeAxis, Points: items.Map(rows, func(r *analysis.Row) chart.Point {
		return chart.Point{Label: r.ShortName(), X: r.Memory(), Y: r.Seconds(), Tone: tone(r), Front: r.OnFront()}
	})}, rows
}

func ladder(t *analysis.Table) chart.Bars {
	var bars chart.Bars
	var below *analysis.Row
	for _, r := range slices.Compact(append(analysis.Series{t.Naive()}, items.Map(t.Task.Ladder, t.Row)...).Present()) {
		b := bar(r, below)
		if below != nil && below.Ours() {
			b.Group = "+ " + strings.Join(analysis.ChangedChoices(below.Name, r.Name), "/")
		}
		bars, below = append(bars, b), r
	}
	return bars
}

func axisEffects(t *analysis.Table) chart.Bars {
	var all chart.Bars
	for _, a := range t.Task.Axes {
		var bars chart.Bars
		var drawn []*analysis.Row
		for _, value := range a.Values {
			if r := t.Strategy(a.Name + "=" + value); r != nil && !slices.Contains(drawn, r) {
				b := bar(r, t.Default())
				b.Label, b.Group = a.Name+"="+value, a.Name
				bars, drawn = append(bars, b), append(drawn, r)
			}
		}
		if len(bars) > 1 {
			all = append(all, bars...)
		}
	}
	return all
}
