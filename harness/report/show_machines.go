package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/chart"
	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// SideBySide sets the reports of several machines next to each other.
type SideBySide []*Report

// Print writes the tables for a terminal.
func (s SideBySide) Print(w io.Writer) error { return doc.WriteText(w, s.document(nil).Blocks...) }

// Save writes the tables and charts.
func (s SideBySide) Save(f Files) error { return f.save(nil, s.document) }

// names calls each run after its folder, with a number if two folders share a name.
func (s SideBySide) names() []string {
	names := make([]string, len(s))
	for i, r := range s {
		if names[i] = filepath.Base(r.runs[0].dir); slices.Contains(names[:i], names[i]) {
			names[i] += fmt.Sprintf(" (%d)", i+1)
		}
	}
	return names
}

func (s SideBySide) document(origin) doc.Document {
	names, cases := s.names(), match(s)
	var runs []*run
	var warnings []doc.Block
	for i, r := range s {
		runs, warnings = append(runs, r.runs[0]), append(warnings, warningsOf(names[i], r)...)
	}
	blocks := slices.Concat([]doc.Block{doc.Heading{Level: 2, Text: "Machines"}, machines(runs, names)}, warnings,
		[]doc.Block{whatToUse, s.choices(names)})
	for _, name := range s.taskNames() {
		blocks = append(blocks, doc.Heading{Level: 2, Text: name})
		for _, m := range filter(cases, func(m matched) bool { return m.first().task.Name == name }) {
			blocks = append(blocks, doc.Heading{Level: 3, Text: m.first().title()}, m.grid(names), m.differences(), m.figure(names))
		}
	}
	return doc.Document{
		Title:    "bulkbench: machines side by side",
		Subtitle: doc.Join(" · ", plain(names)...),
		Blocks: append(blocks, doc.Paragraph(
			"Each cell gives the median time, or the throughput where inputs differ in size, and the rank in that run. = marks a tie.")),
	}
}

func (s SideBySide) taskNames() []string {
	var names []string
	for _, r := range s {
		for _, t := range r.tasks {
			if !slices.Contains(names, t.Name) {
				names = append(names, t.Name)
			}
		}
	}
	return names
}

func (s SideBySide) choices(names []string) doc.Table {
	grid := doc.Table{Columns: doc.Words(append([]string{"task"}, names...)...)}
	for _, name := range s.taskNames() {
		cells := make([]doc.Text, 1+len(s))
		cells[0] = doc.Plain(name)
		for i, r := range s {
			if t := r.task(name); t != nil {
				if a := t.advise(Limits{}); a != nil {
					cells[1+i] = a.choice.labelText()
				}
			}
		}
		grid.Add(cells...)
	}
	return grid
}

func (m matched) grid(names []string) doc.Table {
	grid := doc.Table{Columns: append(doc.Words(m.first().task.labelKey()), doc.Numbers(names...)...)}
	sizesDiffer := slices.ContainsFunc(m.contenders(), func(t track) bool {
		whole := filter(t.entered(), (*row).whole)
		return slices.ContainsFunc(whole, func(r *row) bool { return !sameSize(r, whole[0]) })
	})
	for _, t := range m.contenders() {
		cells := make([]doc.Text, 1+len(t))
		for i, r := range t {
			if r == nil {
				continue
			}
			cells[0], cells[1+i] = r.labelText(), r.timeText()
			if r.finished() && (sizesDiffer || !r.whole()) {
				cells[1+i] = doc.Plain(r.table.formatRate(r.rate()))
			}
			switch {
			case r.rank > 0:
				cells[1+i] += doc.Textf(" (%s)", r.rankText())
			case r.finished() && !r.whole():
				cells[1+i] += " (slice)"
			}
		}
		grid.Rows = append(grid.Rows, doc.Row{Cells: cells, Highlight: t.entered()[0].isDefault()})
	}
	return grid
}

// figure draws the default strategy, the best peer and the ceiling of each machine.
func (m matched) figure(names []string) doc.Gallery {
	var c chart.Bars
	for i, t := range m {
		if t == nil || t.Side {
			continue
		}
		for _, r := range (track{t.ceiling(), t.rankedRow(t.task.Best), t.bestPeer()}).entered() {
			b := r.bar(r.tag(), nil)
			b.Group, b.Note = names[i], t.formatRate(r.rate())
			c.Bars = append(c.Bars, b)
		}
	}
	if len(c.Bars) == 0 {
		return nil
	}
	return doc.Gallery{{Name: m.first().title() + " machines", Title: "Throughput on each machine", Caption: "Longer is faster.", Chart: c}}
}
