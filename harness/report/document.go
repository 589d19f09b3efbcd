package report

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
)

// origin gives the path from the folder of a document to that of a run.
type origin func(*analysis.Run) string

func (r *Report) subtitle() doc.Text {
	run := r.firstRun()
	m := run.Machine
	return doc.Textf("%s · %s/%s · %s · %s scale · %s", hardware(m), m.OS, m.Arch, m.Go, run.Scale, day(run))
}

// document is the conclusions, then a middle part on the tasks, then the method.
func (r *Report) document(from origin, tasks []doc.Block) doc.Document {
	return doc.Document{Title: "bulkbench report", Subtitle: r.subtitle(), Blocks: slices.Concat(
		r.answers(), r.againstBase(), r.overview(), r.warnings(), r.answerCharts(), r.losses(), r.engines(), tasks, r.method(from))}
}

// tasksWithSections leaves out those that ran only on engines, which the conclusions tell in full.
func (r *Report) tasksWithSections() []*analysis.Task {
	return items.Filter(r.results.Tasks, func(t *analysis.Task) bool { return len(t.Tables)+len(t.Corners) > 0 })
}

// whole is the report as one document.
func (r *Report) whole(from origin) doc.Document {
	var tasks []doc.Block
	for _, t := range r.tasksWithSections() {
		tasks = slices.Concat(tasks, []doc.Block{doc.Heading{Level: 2, Text: t.Name}}, r.section(t, from))
	}
	return r.document(from, tasks)
}

// summary is the report with a link in place of each task's section.
func (r *Report) summary(from origin, link func(*analysis.Task) string) doc.Document {
	var tasks []doc.Block
	for _, t := range r.tasksWithSections() {
		tasks = append(tasks, doc.Link{Label: doc.Textf("%s: %s", t.Name, t.Summary), Path: link(t)})
	}
	if tasks != nil {
		tasks = slices.Insert(tasks, 0, doc.Block(doc.Heading{Level: 2, Text: "A page for each task"}))
	}
	return r.document(from, tasks)
}

// page is one task's section as a document of its own.
func (r *Report) page(t *analysis.Task, from origin, summary string) doc.Document {
	back := doc.Link{Label: "The summary has the warnings, the method and the hardware.", Path: summary}
	return doc.Document{Title: t.Name, Subtitle: r.subtitle(), Blocks: slices.Concat([]doc.Block{back}, r.section(t, from), []doc.Block{legend})}
}

// section tells a task's story: the advice, its cases, then sweeps, lessons, corners and profiles.
func (r *Report) section(t *analysis.Task, from origin) []doc.Block {
	var blocks, sideCases []doc.Block
	if slices.Contains(r.advisable(), t) {
		blocks = append(blocks, r.adviceCards([]*analysis.Task{t}, Limits{}))
	}
	blocks = append(blocks, namesNote(t.Task))
	strategies := func(t *analysis.Table) int { return len(items.Filter(t.Rows, (*analysis.Row).Ours)) }
	// A large headline may race only the best; the ladder is then in a smaller case.
	richest := items.Find(t.Tables, func(a *analysis.Table) bool { return strategies(a) == slices.Max(items.Map(t.Tables, strategies)) })
	for i, table := range t.Tables {
		if table.Side && i > 0 {
			sideCases = append(append(sideCases, r.heading(4, table)), results(table)...)
			continue
		}
		blocks = append(blocks, r.heading(3, table))
		folded := doc.Details{Summary: "Memory, allocation and disk", Blocks: []doc.Block{resources(table)}}
		if i == 0 || table == richest {
			blocks = append(blocks, append(r.figures(table), r.hotSpots(table)...))
		} else if strategies(table) > 2 {
			folded = doc.Details{Summary: "Charts, memory, allocation and disk", Blocks: []doc.Block{r.figures(table), resources(table)}}
		}
		blocks = append(blocks, results(table)...)
		if len(table.Ranked) > 0 {
			blocks = append(blocks, folded)
		}
	}
	for _, s := range t.Sweeps() {
		blocks = append(blocks, r.sweep(s)...)
	}
	if sideCases != nil {
		blocks = append(blocks, doc.Details{Summary: "Tables of the side cases", Blocks: sideCases})
	}
	blocks = slices.Concat(blocks, r.flames(t), r.claimsChecked(t))
	if corners := r.corners(t); corners != nil {
		blocks = append(blocks, slices.Insert(corners, 1, doc.Block(aboutCorners))...)
	}
	return append(blocks, profiles(t, from)...)
}
