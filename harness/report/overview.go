package report

import (
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

var whatToUse = doc.Heading{Level: 2, Text: "What to use"}

// overview is the advice at a glance: a row for each task's headline, and for each other kind of input that peers ran on.
func (r *Report) overview() []doc.Block {
	if len(r.advisable()) == 0 {
		return nil
	}
	grid := doc.Table{Columns: slices.Concat(
		doc.Words("task"), doc.Numbers("input"), doc.Words("--strategy"), doc.Numbers("time", "memory", "our speed"), doc.Words("best peer"), doc.Numbers("n"))}
	if r.results.SeveralCommits() {
		grid.Columns = append(grid.Columns, doc.Words("commit")...)
	}
	var caveats doc.Notes
	for _, t := range r.advisable() {
		all := t.AdviseEach(analysis.Limits{})
		if len(all) == 0 {
			grid.Add(doc.Plain(t.Name), "", doc.Unsure.Of("not known"))
		}
		for i, a := range all {
			choice, peer := a.Choice, a.Choice.Table.BestPeer()
			if i > 0 && peer == nil && choice.IsDefault() {
				continue
			}
			cells := []doc.Text{
				doc.Plain(t.Name + " " + choice.Table.Name), doc.Plain(size(choice.Table)), label(choice), timeText(choice), memoryText(choice),
				"", "", counts(choice), doc.Plain(choice.Table.Commit()),
			}
			if peer != nil {
				cells[5], cells[6], cells[7] = lead(choice, peer), label(peer), counts(choice, peer)
				if !peer.Finished() {
					cells[6] += ": " + timeText(peer)
				}
			}
			caveats = append(caveats, r.caveats(choice)...)
			grid.Add(cells[:len(grid.Columns)]...)
		}
	}
	return []doc.Block{whatToUse, grid, slices.Concat(doc.Notes{
		"Our speed is a multiple of the best peer's; ? means that the winner is not known. n counts the samples of each side. Memory leaves out mapped files.",
	}, slices.Compact(caveats), r.missing())}
}

// missing names the peers that were not installed, and the cases that could not run at all.
func (r *Report) missing() doc.Notes {
	var peers, cases []string
	for _, t := range r.results.Tables() {
		absent := items.Filter(t.Rows, func(r *analysis.Row) bool { return r.Outcome == record.Unavailable })
		if len(absent) == len(t.Rows) {
			cases = append(cases, t.Task.Name+" "+t.Name)
			continue
		}
		peers = append(peers, items.Map(items.Filter(absent, (*analysis.Row).Foreign), (*analysis.Row).ShortName)...)
	}
	var notes doc.Notes
	add := func(format string, names []string) {
		if slices.Sort(names); len(names) > 0 {
			notes = append(notes, doc.Textf(format, strings.Join(slices.Compact(names), ", ")))
		}
	}
	add("Missing peers: %s. The tables say how to install them.", peers)
	add("Not run: %s. The tables say why.", cases)
	return notes
}
