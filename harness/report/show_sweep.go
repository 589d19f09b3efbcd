package report

import (
	"fmt"
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/chart"
	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// title names the swept flag and the settings that the steps share.
func (s *sweep) title() string {
	return fmt.Sprintf("%s %s by %s", s.steps[0].task.Name, labelBut(s.steps[0], s.flag), s.flag)
}

func (s *sweep) blocks() []doc.Block {
	return []doc.Block{doc.Heading{Level: 3, Text: s.title()}, s.grid(), s.findings(), s.figures()}
}

func (s *sweep) grid() doc.Table {
	grid := doc.Table{Columns: doc.Words(s.steps[0].task.labelKey())}
	for _, step := range s.steps {
		grid.Columns = append(grid.Columns, doc.Numbers(step.spell(s.flag))...)
	}
	if s.flag == sizeFlag {
		grid.Columns = append(grid.Columns, doc.Numbers("time grows as", "memory as")...)
	}
	for _, t := range s.contenders() {
		cells := make([]doc.Text, 1+len(t))
		for i, r := range t {
			if r != nil {
				cells[0], cells[1+i] = r.labelText(), r.timeText()
			}
		}
		if s.flag == sizeFlag {
			cells = append(cells, t.growth(medianTime), t.growth((*row).peak))
		}
		grid.Rows = append(grid.Rows, doc.Row{Cells: cells, Highlight: t.entered()[0].isDefault()})
	}
	return grid
}

func medianTime(r *row) float64 { return r.time.median() }

func (t track) growth(value func(*row) float64) doc.Text {
	k, ok := t.exponent(value)
	if !ok {
		return ""
	}
	return doc.Textf("n^%.1f", max(k, 0))
}

// findings names the points at which the winner changes.
func (s *sweep) findings() doc.Notes {
	var notes doc.Notes
	reigns := s.reigns()
	if len(reigns) == 1 && reigns[0].to-reigns[0].from == len(s.steps) {
		notes = append(notes, doc.Textf("The winner does not change: of those timed at every step, none clearly beats `%s`.", reigns[0].winner.Name))
	}
	for i := 1; i < len(reigns); i++ {
		old, next := reigns[i-1], reigns[i]
		notes = append(notes, doc.Textf("**The winner changes between %s %s and %s**, from `%s` to `%s`.",
			s.flag, s.steps[old.to-1].spell(s.flag), s.steps[next.from].spell(s.flag), old.winner.Name, next.winner.Name))
	}
	if s.flag == sizeFlag {
		notes = append(notes, "Growth is taken between the two largest sizes: n^0 is flat, n^1 in proportion, n^2 the square.")
	}
	return notes
}

func (s *sweep) figures() doc.Gallery {
	var gallery doc.Gallery
	add := func(title string, y chart.Axis, value func(*row) float64) {
		if c := s.curves(y, value); len(c.Curves) > 0 {
			gallery = append(gallery, doc.Figure{
				Name: s.title() + " " + title, Title: title + " by " + s.flag, Chart: c,
				Caption: "Lower is better, on a logarithmic scale.",
			})
		}
	}
	add("Time", timeAxis(), medianTime)
	add("Memory", memoryAxis(), (*row).peak)
	return gallery
}

// curves draws as many contenders as there are colours: the default, the winners and the baseline first.
func (s *sweep) curves(y chart.Axis, value func(*row) float64) chart.Curves {
	c := chart.Curves{Setting: s.flag, Y: y}
	for _, step := range s.steps {
		v, _ := step.value(s.flag)
		c.Steps = append(c.Steps, chart.Step{Label: step.spell(s.flag), Value: v})
	}
	reigns := s.reigns()
	importance := func(t track) int {
		r := t.entered()[0]
		wins := slices.ContainsFunc(reigns, func(won reign) bool { return won.winner.Name == r.Name })
		return slices.Index([]bool{r.isDefault(), wins, r == r.table.bestPeer(), r == r.table.baseline(), true}, true)
	}
	tracks := s.contenders()
	slices.SortStableFunc(tracks, func(a, b track) int { return importance(a) - importance(b) })

	// The default, the ceiling and one peer keep the colours that they have in the other charts.
	reserved := map[chart.Tone]bool{chart.Best: true, chart.Limit: true, chart.Peer: true}
	tones := []chart.Tone{chart.Green, chart.Violet, chart.Red, chart.Teal, chart.Ours}
	for _, t := range tracks {
		curve := chart.Curve{Label: t.entered()[0].marked(), Y: make([]float64, len(t))}
		for i, r := range t {
			if r != nil && r.finished() {
				curve.Y[i] = value(r)
			}
		}
		switch own := t.entered()[0].tone(); {
		case slices.Max(curve.Y) == 0:
			continue
		case reserved[own]:
			curve.Tone, curve.Dashed, reserved[own] = own, own == chart.Limit, false
		case len(tones) == 0:
			continue
		default:
			curve.Tone, tones = tones[0], tones[1:]
		}
		c.Curves = append(c.Curves, curve)
	}
	return c
}
