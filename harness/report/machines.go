package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
)

// SideBySide sets the reports of several machines next to each other.
type SideBySide []*Report

// Print writes the tables for a terminal.
func (s SideBySide) Print(w io.Writer) error { return doc.WriteText(w, s.document().Blocks...) }

// Save writes the tables and charts.
func (s SideBySide) Save(f Files) error {
	return f.save(s.document, map[string]doc.Document{f.Markdown: s.document()})
}

// names calls each run after its folder, with a number if two folders share a name.
func (s SideBySide) names() []string {
	names := make([]string, len(s))
	for i, r := range s {
		if names[i] = filepath.Base(r.firstRun().Dir); slices.Contains(names[:i], names[i]) {
			names[i] += fmt.Sprintf(" (%d)", i+1)
		}
	}
	return names
}

func (s SideBySide) document() doc.Document {
	names := s.names()
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Machines"}, machines(items.Map(s, (*Report).firstRun), names)}
	for i, r := range s {
		blocks = append(blocks, r.warningsAs(names[i])...)
	}
	cases := analysis.Match(items.Map(s, func(r *Report) *analysis.Results { return r.results })...)
	choices := doc.Table{Columns: doc.Words(append([]string{"task"}, names...)...)}
	var sections []doc.Block
	for _, task := range items.Group(cases, func(m analysis.Matched) string { return m.First().Task.Name }) {
		name := task[0].First().Task.Name
		choices.Add(append(plain(name), items.Map(s, func(r *Report) doc.Text { return r.choiceFor(name) })...)...)
		sections = append(sections, doc.Heading{Level: 2, Text: name})
		for _, m := range task {
			sections = append(sections, doc.Heading{Level: 3, Text: m.First().Title()}, machineGrid(m, names), differences(m), machineFigure(m, names))
		}
	}
	return doc.Document{
		Title:    "bulkbench: machines side by side",
		Subtitle: doc.Join(" · ", plain(names...)...),
		Blocks: slices.Concat(blocks, []doc.Block{whatToUse, choices}, sections, []doc.Block{doc.Paragraph(
			"Each cell gives the median time, or the throughput where inputs differ in size, the number of samples, and the rank in that run.")}),
	}
}

func (r *Report) choiceFor(task string) doc.Text {
	if t := r.results.Task(task); t != nil {
		if a := t.Advise(analysis.Limits{}); a != nil {
			return label(a.Choice)
		}
	}
	return ""
}

func machineGrid(m analysis.Matched, names []string) doc.Table {
	grid := doc.Table{Columns: append(doc.Words("contender"), doc.Numbers(names...)...)}
	sizesDiffer := slices.ContainsFunc(m.Series(), func(s analysis.Series) bool {
		whole := items.Filter(s.Present(), (*analysis.Row).Whole)
		return slices.ContainsFunc(whole, func(r *analysis.Row) bool { return !analysis.SameSize(r, whole[0]) })
	})
	cell := func(r *analysis.Row) doc.Text {
		switch {
		case r == nil:
			return ""
		case !r.Finished():
			return timeText(r)
		case !r.Whole():
			return doc.Textf("%s (n=%d, slice)", throughput(r), len(r.Time))
		}
		figure, rank := timeText(r), ""
		if sizesDiffer {
			figure = doc.Plain(throughput(r))
		}
		if rankText(r) != "" {
			rank = ", rank " + rankText(r)
		}
		return doc.Textf("%s (n=%d%s)", figure, len(r.Time), rank)
	}
	for _, s := range m.Series() {
		first := s.Present()[0]
		grid.Rows = append(grid.Rows, doc.Row{Cells: append([]doc.Text{label(first)}, items.Map(s, cell)...), Highlight: first.IsDefault()})
	}
	return grid
}

// machineFigure draws the default strategy, the best peer and the ceiling of each machine.
func machineFigure(m analysis.Matched, names []string) doc.Gallery {
	var bars chart.Bars
	for i, t := range m {
		if t == nil || t.Side {
			continue
		}
		for _, r := range (analysis.Series{t.Ceiling(), t.Default(), t.BestPeer()}).Finished() {
			b := bar(r, nil)
			b.Group = joinParts(names[i], hardware(t.Run.Machine), size(t))
			bars = append(bars, b)
		}
	}
	if bars == nil {
		return nil
	}
	title := m.First().Title()
	return doc.Gallery{{Name: title + " machines", Title: "Throughput on each machine", Source: title, Caption: throughputCaption, Chart: bars}}
}
