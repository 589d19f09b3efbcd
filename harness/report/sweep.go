package report

import (
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
)

func (r *Report) sweep(s *analysis.Sweep) []doc.Block {
	first := s.Steps[0]
	title := fmt.Sprintf("%s %s by %s%s", first.Task.Name, first.LabelWithout(s.Flag), s.Flag, r.commitOf(first))
	var gallery doc.Gallery
	add := func(name string, y chart.Axis, value func(*analysis.Row) float64) {
		if c := curves(s, y, value); len(c.Curves) > 0 {
			gallery = append(gallery, doc.Figure{
				Name: title + " " + name, Title: first.Task.Name + ": " + name + " by " + s.Flag, Chart: c,
				Source: title + " · " + hardware(first.Run.Machine), Caption: "Lower is better, on a logarithmic scale. n counts each point's samples.",
			})
		}
	}
	add("time", timeAxis, (*analysis.Row).Seconds)
	add("memory", memoryAxis, (*analysis.Row).Memory)
	return []doc.Block{doc.Heading{Level: 3, Text: title}, sweepGrid(s), sweepNotes(s), gallery}
}

func sweepGrid(s *analysis.Sweep) doc.Table {
	grid := doc.Table{Columns: doc.Words("contender")}
	for _, step := range s.Steps {
		grid.Columns = append(grid.Columns, doc.Numbers(setting(step, s.Flag))...)
	}
	if s.Flag == analysis.SizeFlag {
		grid.Columns = append(grid.Columns, doc.Numbers("time grows as", "memory as")...)
	}
	for _, series := range s.Series() {
		cells := make([]doc.Text, 1+len(series))
		for i, r := range series {
			if r != nil {
				cells[0], cells[1+i] = label(r), timeAndCount(r)
			}
		}
		if s.Flag == analysis.SizeFlag {
			cells = append(cells, growth(series, (*analysis.Row).Seconds), growth(series, (*analysis.Row).Memory))
		}
		grid.Rows = append(grid.Rows, doc.Row{Cells: cells, Highlight: series.Present()[0].IsDefault()})
	}
	return grid
}

func growth(s analysis.Series, value func(*analysis.Row) float64) doc.Text {
	k, ok := s.Exponent(value)
	if !ok {
		return ""
	}
	return doc.Textf("size^%.1f", max(k, 0))
}

// sweepNotes names the points at which the winner changes.
func sweepNotes(s *analysis.Sweep) doc.Notes {
	var notes doc.Notes
	leads := s.Leads()
	if len(leads) == 1 && leads[0].To-leads[0].From == len(s.Steps) {
		notes = append(notes, doc.Textf("The winner does not change: of those with enough samples at every step, none is faster than `%s`.", leads[0].Winner.ShortName()))
	}
	for i := 1; i < len(leads); i++ {
		old, next := leads[i-1], leads[i]
		notes = append(notes, doc.Textf("**The winner changes between %s %s and %s**, from `%s` to `%s`.",
			s.Flag, setting(s.Steps[old.To-1], s.Flag), setting(s.Steps[next.From], s.Flag), old.Winner.ShortName(), next.Winner.ShortName()))
	}
	if s.Flag == analysis.SizeFlag {
		notes = append(notes, "Growth is taken between the two largest sizes: size^0 is flat, size^1 in proportion, size^2 the square.")
	}
	return notes
}

// curves draws as many contenders as there are colours: the default, the winners and the baseline first.
func curves(s *analysis.Sweep, y chart.Axis, value func(*analysis.Row) float64) chart.Curves {
	c := chart.Curves{Setting: s.Flag, Y: y}
	for _, step := range s.Steps {
		v, _ := step.Value(s.Flag)
		c.Steps = append(c.Steps, chart.Step{Label: setting(step, s.Flag), Value: v})
	}
	leads := s.Leads()
	importance := func(series analysis.Series) int {
		r := series.Present()[0]
		wins := slices.ContainsFunc(leads, func(l analysis.Lead) bool { return l.Winner.Name == r.Name })
		return slices.Index([]bool{r.IsDefault(), wins, r == r.Table.BestPeer(), r == r.Table.Baseline(), true}, true)
	}
	all := s.Series()
	slices.SortStableFunc(all, func(a, b analysis.Series) int { return importance(a) - importance(b) })

	// The default, the ceiling and one peer keep the colours that they have in the other charts.
	reserved := map[chart.Tone]bool{chart.Best: true, chart.Limit: true, chart.Peer: true}
	tones := []chart.Tone{chart.Green, chart.Violet, chart.Red, chart.Teal, chart.Ours}
	for _, series := range all {
		curve := chart.Curve{Y: make([]float64, len(series))}
		for i, r := range series {
			if r != nil && r.Finished() {
				curve.Y[i], curve.Label = value(r), r.ShortName()+" ("+countRange(series.Finished())+")"
			}
		}
		switch own := tone(series.Present()[0]); {
		case slices.Max(curve.Y) == 0:
			continue
		case reserved[own]:
			curve.Tone, curve.Dashed, reserved[own] = own, own == chart.Limit, false
		case len(tones) == 0 || own == chart.Limit:
			continue
		default:
			curve.Tone, tones = tones[0], tones[1:]
		}
		c.Curves = append(c.Curves, curve)
	}
	return c
}
