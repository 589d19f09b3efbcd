package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
)

const aboutCorners doc.Paragraph = "Corners are awkward inputs. Each row sets the default strategy beside the fastest other program " +
	"that gave the right answer or, where none ran, beside another of our strategies. Below 1× that one is faster, " +
	"and ? means that the winner is not known. Times are medians, and n counts the samples of each side."

// corners is one table with a row for each of a task's corners.
func (r *Report) corners(t *analysis.Task) []doc.Block {
	if len(t.Corners) == 0 {
		return nil
	}
	grid := doc.Table{Columns: slices.Concat(doc.Words("corner"), doc.Numbers("input", "our time", "memory"),
		doc.Words("against"), doc.Numbers("its time", "memory", "our speed", "n"))}
	name := func(c *analysis.Table) doc.Text { return doc.Plain(c.LabelWithout(analysis.SizeFlag) + r.commitOf(c)) }
	var rows []*analysis.Row
	var crowded []doc.Block
	for _, c := range t.Corners {
		cells := []doc.Text{name(c), doc.Plain(size(c))}
		ours, rival := c.Default(), rivalIn(c)
		if ours != nil && rival != nil {
			cells = append(cells, timeText(ours), memoryText(ours), label(rival), timeText(rival), memoryText(rival), lead(ours, rival), counts(ours, rival))
		} else if ours != nil {
			cells = append(cells, timeText(ours), memoryText(ours), "", "", "", "", counts(ours))
		}
		grid.Add(cells...)
		rows = append(rows, c.Rows...)
		// One row has no room for further strategies or programs that the user entered.
		if slices.ContainsFunc(c.Rows, func(r *analysis.Row) bool { return r.UnderTest() && r != ours && r != rival }) {
			crowded = append(append(crowded, r.heading(4, c)), results(c)...)
		}
	}
	notes := append(versions(rows), sharedRemarks(t.Corners, name, cornerRemarks)...)
	return append([]doc.Block{doc.Heading{Level: 3, Text: t.Name + " corners"}, grid, notes}, crowded...)
}

// rivalIn is whom a corner's row shows beside the default: a peer or, where there is none, another of ours. It may be nil.
func rivalIn(t *analysis.Table) *analysis.Row {
	return cmp.Or(t.BestPeer(), items.Find(t.Ranked, func(r *analysis.Row) bool { return r.Ours() && !r.IsDefault() }))
}

// cornerRemarks are those that bear on a corner's ratio: why a contender has no rank, and how a peer's job differs.
func cornerRemarks(t *analysis.Table) []string {
	all := slices.Clone(t.Notes)
	for _, r := range t.Rows {
		var own []string
		switch {
		case !r.Finished():
			own = []string{strings.TrimSuffix(string(r.Outcome)+": "+r.Detail, ": ")}
		case !r.Whole():
			own = []string{"timed on a slice, so it has no ratio"}
		case r.Foreign():
			own = r.Notes
		}
		all = append(all, items.Map(own, func(text string) string { return r.ShortName() + ": " + text })...)
	}
	return all
}
