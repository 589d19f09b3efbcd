package report

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// peers sets the default strategy beside the best peer in every case that has one.
func (r *Report) peers() []doc.Block {
	grid := doc.Table{Columns: slices.Concat(
		doc.Words("case"), doc.Numbers("input", "our speed"), doc.Words("best peer"), doc.Numbers("our time", "its time", "our memory", "its memory"))}
	for _, t := range r.tables() {
		ours, peer := t.row(t.task.Best), t.bestPeer()
		if peer == nil {
			peer = find(t.rows, func(r *row) bool { return r.foreign() && r.outgrown() })
		}
		if ours == nil || ours.Slice != nil || peer == nil {
			continue
		}
		grid.Add(doc.Plain(t.task.Name+" "+labelBut(t, sizeFlag)), doc.Plain(t.size()),
			lead(ours, peer), doc.Plain(peer.Name), ours.timeText(), peer.timeText(), ours.peakText(), peer.peakText())
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Against the peers"}}
	if len(grid.Rows) == 0 {
		blocks = append(blocks, doc.Paragraph("No peer was timed beside the default strategy."))
	} else {
		blocks = append(blocks, doc.Paragraph("Each task's default strategy beside the fastest other program that gave the right answer. "+
			"Below 1× the peer is faster."), grid)
	}
	return append(append(blocks, doc.Heading{Level: 3, Text: "Where we lose"}), r.losses()...)
}

func (r *row) peakText() doc.Text {
	if !r.finished() {
		return ""
	}
	return doc.Plain(unlessZero(r.peak(), formatBytes))
}

func lead(ours, peer *row) doc.Text {
	if !ours.finished() || !peer.finished() {
		return ""
	}
	ratio := formatRatio(ours.speedOver(peer))
	return [...]doc.Text{doc.Good.Of(ratio), doc.Unsure.Of("tie, " + ratio), doc.Bad.Of(ratio)}[1+ours.against(peer)]
}

// losses lists every case in which the default strategy fails, or is clearly beaten.
func (r *Report) losses() []doc.Block {
	var failures, toPeers, toOurs doc.List
	for _, t := range r.tables() {
		standard := t.row(t.task.Best)
		if standard == nil {
			continue
		}
		where := doc.Textf("%s %s, %s", t.task.Name, labelBut(t, sizeFlag), t.size())
		if standard.failed() {
			failures = append(failures, doc.Textf("%s: %s.", where, standard.timeText()))
		}
		beatenBy := func(rival *row) doc.List {
			if rival == nil || !standard.whole() || standard.against(rival) <= 0 {
				return nil
			}
			return doc.List{doc.Textf("%s: the default %s `%s`.", where, standard.versus(rival), rival.Name)}
		}
		toPeers, toOurs = append(toPeers, beatenBy(t.bestPeer())...), append(toOurs, beatenBy(find(t.ranked, (*row).ours))...)
	}
	var blocks []doc.Block
	add := func(items doc.List, intro doc.Paragraph) {
		if items != nil {
			blocks = append(blocks, intro, items)
		}
	}
	add(failures, "The default fails in these cases:")
	add(toPeers, "A peer is clearly faster in these cases:")
	if failures == nil && toPeers == nil {
		blocks = append(blocks, doc.Paragraph("No peer is clearly faster than the default in these results."))
	}
	add(toOurs, "Another of our strategies is clearly faster in these cases:")
	return blocks
}
