package report

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// peers sets the default strategy beside the best peer in every case that has one.
func (r *Report) peers() []doc.Block {
	grid := doc.Table{Columns: slices.Concat(
		doc.Words("case"), doc.Numbers("our speed"), doc.Words("best peer"), doc.Numbers("our time", "its time", "our memory", "its memory"))}
	for _, t := range r.tables() {
		ours, peer := t.row(t.task.Best), t.bestPeer()
		if peer == nil {
			peer = find(t.rows, func(r *row) bool { return r.foreign() && r.outgrown() })
		}
		if ours == nil || ours.Slice != nil || peer == nil {
			continue
		}
		grid.Add(doc.Plain(t.title()), lead(ours, peer), doc.Plain(peer.Name), ours.timeText(), peer.timeText(), ours.peakText(), peer.peakText())
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Against the peers"}}
	if len(grid.Rows) == 0 {
		blocks = append(blocks, doc.Paragraph("No peer was timed beside the default strategy."))
	} else {
		blocks = append(blocks, doc.Paragraph("Each task's default strategy beside the fastest other program that gave the right answer."), grid)
	}
	return append(blocks, doc.Heading{Level: 3, Text: "Where we lose"}, r.losses())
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
func (r *Report) losses() doc.List {
	var items doc.List
	for _, t := range r.tables() {
		ours := t.row(t.task.Best)
		switch {
		case ours == nil:
		case ours.faulty() || ours.outgrown():
			items = append(items, doc.Textf("%s: the default is listed as %s.", t.title(), ours.timeText()))
		case ours.whole():
			for _, rival := range []*row{t.bestPeer(), find(t.ranked, (*row).ours)} {
				if rival != nil && ours.against(rival) > 0 {
					items = append(items, doc.Textf("%s: the default %s `%s`.", t.title(), ours.versus(rival), rival.tag()))
				}
			}
		}
	}
	if items == nil {
		return doc.List{"Nowhere in these results does a peer or another strategy clearly beat the default."}
	}
	return items
}
