package report

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
)

// listedLosses is the most that one list of losses holds, so that the summary stays short.
const listedLosses = 25

// losses lists the cases and corners in which the default strategy fails, a peer is ahead of it, or another of ours is faster.
func (r *Report) losses() []doc.Block {
	if !slices.ContainsFunc(r.tasksWithSections(), (*analysis.Task).HasStrategies) {
		return nil
	}
	var failures, toPeers, unproven, toOurs doc.List
	for _, t := range r.results.Tables() {
		standard := t.Default()
		if standard == nil {
			continue
		}
		name := t.LabelWithout(analysis.SizeFlag)
		if t.Run.Shapes {
			name = "corner " + name
		}
		where := joinParts(t.Task.Name+" "+name, size(t)) + r.commitOf(t)
		if standard.Failed() {
			failures = append(failures, doc.Textf("%s: %s.", where, timeText(standard)))
		}
		if !standard.Whole() {
			continue
		}
		lossTo := func(rival *analysis.Row) doc.Text {
			return doc.Textf("%s: the default takes **%s** as long as `%s` (%s against %s, n=%s).",
				where, formatRatio(rival.SpeedOver(standard)), rival.ShortName(), timeText(standard), timeText(rival), counts(standard, rival))
		}
		faster := items.Filter(t.Ranked, func(r *analysis.Row) bool { return r.Against(standard) == stats.Less })
		if peer := items.Find(faster, (*analysis.Row).Foreign); peer != nil {
			toPeers = append(toPeers, lossTo(peer))
		} else if peer := t.BestPeer(); peer != nil && peer.Whole() && peer.SpeedOver(standard) > 1 {
			unproven = append(unproven, lossTo(peer))
		}
		if ours := items.Find(faster, (*analysis.Row).Ours); ours != nil {
			toOurs = append(toOurs, lossTo(ours))
		}
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Where we lose"}}
	add := func(losses doc.List, intro doc.Paragraph) {
		if more := len(losses) - listedLosses; more > 0 {
			losses = append(losses[:listedLosses], doc.Textf("The tasks' tables hold %d more.", more))
		}
		if losses != nil {
			blocks = append(blocks, intro, losses)
		}
	}
	add(failures, "The default fails in these cases:")
	add(toPeers, "A peer is faster in these cases:")
	add(unproven, "A peer has the lower median in these cases, but it is a tie or the winner is not known:")
	if len(blocks) == 1 {
		blocks = append(blocks, doc.Paragraph("No peer is ahead of the default in these results."))
	}
	add(toOurs, "Another of our strategies is faster in these cases:")
	return append(blocks, doc.Paragraph("This is about time alone. A peer may need less memory; the tables show both."))
}
