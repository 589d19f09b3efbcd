package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/report/chart"
	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// figures draws those charts of a table for which it has enough rows.
func (t *table) figures() doc.Gallery {
	var gallery doc.Gallery
	add := func(worthIt bool, name, title string, caption doc.Text, c chart.Chart) {
		if worthIt {
			gallery = append(gallery, doc.Figure{Name: t.title() + " " + name, Title: title, Caption: caption, Chart: c})
		}
	}
	ranking, costs, ladder, axes := t.ranking(), t.costs(), t.ladder(), t.axisEffects()
	add(len(t.ranked) > 0, "ranking", "Ranking",
		"Longer is faster; whiskers span the 95% interval. Ours are blue, peers orange, and the ceiling is grey.", ranking)
	add(len(costs.Points) > 1, "memory", "Time against memory",
		"Lower left is better. The dotted line is the Pareto front: nothing beats its points on both counts.", costs)
	add(len(ladder.Bars) > 1, "ladder", "The ladder",
		"From the naive strategy to the default, with what each idea gained over the rung before.", ladder)
	add(len(axes.Bars) > 1, "axes", "The effect of each axis",
		"The default with one choice changed, and its speed beside the default's.", axes)
	return gallery
}

func (r *row) tone() chart.Tone {
	switch {
	case r.isDefault():
		return chart.Best
	case r.ours():
		return chart.Ours
	case r.foreign():
		return chart.Peer
	default:
		return chart.Limit
	}
}

// bar draws a row's throughput. The note gives its time and, if there is a row to compare with, the ratio.
func (r *row) bar(label string, reference *row) chart.Bar {
	b := chart.Bar{Label: label, Note: r.timeText().Bare(), Tone: r.tone()}
	if !r.finished() {
		return b
	}
	b.Value = r.rate()
	if s := r.time.summary(); r.time.hasInterval() {
		b.Lo, b.Hi = r.work()/s.Hi, r.work()/s.Lo
	}
	switch {
	case !r.whole():
		b.Note += " on a slice"
	case reference == nil || reference == r || !reference.whole():
	case r.against(reference) == 0:
		b.Note = "tie · " + b.Note
	default:
		b.Note = formatRatio(r.speedOver(reference)) + " · " + b.Note
	}
	return b
}

func (t *table) ranking() chart.Bars {
	var c chart.Bars
	for _, r := range t.rows {
		if r.finished() && r.section() != twinSection || r.outgrown() {
			c.Bars = append(c.Bars, r.bar(r.marked(), nil))
		}
	}
	// A ceiling far above the rest would squash the bars that matter.
	if ceiling := t.ceiling(); ceiling != nil && len(t.ranked) > 0 && ceiling.speedOver(t.ranked[0]) > 3 {
		c.Full = 1.5 * t.ranked[0].rate()
	}
	return c
}

func timeAxis() chart.Axis {
	return chart.Axis{Title: "time", Format: func(v float64) string { return round(formatSeconds(v)) }}
}

func memoryAxis() chart.Axis {
	return chart.Axis{Title: "peak memory", Format: func(v float64) string { return round(formatBytes(v)) }}
}

func (t *table) costs() chart.Scatter {
	importance := func(r *row) int {
		return slices.Index([]bool{r.isDefault(), r.foreign(), r.onFront(), r == t.baseline(), true}, true)
	}
	rows := filter(t.ranked, func(r *row) bool { return r.peak() > 0 })
	slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(importance(a), importance(b)) })
	c := chart.Scatter{X: memoryAxis(), Y: timeAxis()}
	for _, r := range rows {
		c.Points = append(c.Points, chart.Point{Label: r.tag(), X: r.peak(), Y: r.time.median(), Tone: r.tone(), Front: r.onFront()})
	}
	return c
}

// tag is the shortest name that tells a row from the default strategy.
func (r *row) tag() string {
	if r.isDefault() {
		return "default"
	}
	if changed := changes(r.table.task.Best, r.Name); r.ours() && len(changed) == 1 {
		return changed[0]
	}
	return r.label()
}

func (t *table) ladder() chart.Bars {
	var c chart.Bars
	var below *row
	for _, name := range t.task.Ladder {
		r := t.row(name)
		if r == nil {
			continue
		}
		label := r.label()
		if below != nil {
			label = "+ " + strings.Join(changes(below.Name, name), ", ")
		}
		c.Bars = append(c.Bars, r.bar(label, below))
		below = r
	}
	return c
}

func (t *table) axisEffects() chart.Bars {
	var c chart.Bars
	for _, a := range t.task.Axes {
		var bars []chart.Bar
		for _, value := range a.Values {
			if r := t.row(t.task.vary(a.Name + "=" + value)); r != nil {
				b := r.bar(value, t.row(t.task.Best))
				b.Group = a.Name
				bars = append(bars, b)
			}
		}
		if len(bars) > 1 {
			c.Bars = append(c.Bars, bars...)
		}
	}
	return c
}
