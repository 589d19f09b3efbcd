package report

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// peers sets the default strategy beside the best peer in every usual case that has one.
func (r *Report) peers() []doc.Block {
	if len(r.usualTasks()) == 0 {
		return nil
	}
	grid := doc.Table{Columns: slices.Concat(
		doc.Words("case"), doc.Numbers("input", "our speed"), doc.Words("best peer"), doc.Numbers("our time", "its time", "our memory", "its memory"))}
	for _, t := range r.tables() {
		ours, peer := t.row(t.task.Best), t.shownPeer()
		if t.run.Shapes || ours == nil || ours.Slice != nil || peer == nil {
			continue
		}
		grid.Add(doc.Plain(t.task.Name+" "+labelBut(t, sizeFlag)), doc.Plain(t.size()),
			lead(ours, peer), doc.Plain(peer.Name), ours.timeText(), peer.timeText(), ours.peakText(), peer.peakText())
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Against the peers"}}
	if len(grid.Rows) == 0 {
		return append(blocks, doc.Paragraph("No peer was timed beside the default strategy."))
	}
	return append(blocks, doc.Paragraph("Each task's default strategy beside the fastest other program that gave the right answer. "+
		"Below 1× the peer is faster."), grid)
}

// shownPeer is the best peer or, failing that, one that the job was too much for. It may be nil.
func (t *table) shownPeer() *row {
	return cmp.Or(t.bestPeer(), find(t.rows, func(r *row) bool { return r.foreign() && r.outgrown() }))
}

func (r *row) peakText() doc.Text {
	if !r.finished() {
		return ""
	}
	return doc.Plain(unlessZero(r.peak(), formatBytes))
}

func lead(ours, peer *row) doc.Text {
	if !ours.whole() || !peer.whole() {
		return ""
	}
	ratio := formatRatio(ours.speedOver(peer))
	return [...]doc.Text{doc.Good.Of(ratio), doc.Unsure.Of("tie, " + ratio), doc.Bad.Of(ratio)}[1+ours.against(peer)]
}

// losses lists every case and corner in which the default strategy fails, a peer is ahead of it, or another of ours clearly is.
func (r *Report) losses() []doc.Block {
	var failures, toPeers, narrow, toOurs doc.List
	for _, t := range r.tables() {
		standard := t.row(t.task.Best)
		if standard == nil {
			continue
		}
		where := doc.Textf("%s %s, %s", t.task.Name, labelBut(t, sizeFlag), t.size())
		if t.run.Shapes {
			where = doc.Textf("%s corner %s, %s", t.task.Name, t.cornerName(), t.size())
		}
		if standard.failed() {
			failures = append(failures, doc.Textf("%s: %s.", where, standard.timeText()))
		}
		if !standard.whole() {
			continue
		}
		lossTo := func(rival *row) doc.Text {
			return doc.Textf("%s: the default takes **%s** as long as `%s` (%s against %s).",
				where, formatRatio(rival.speedOver(standard)), rival.Name, standard.timeText(), rival.timeText())
		}
		switch peer := t.bestPeer(); {
		case peer == nil:
		case standard.against(peer) > 0:
			toPeers = append(toPeers, lossTo(peer))
		case standard.speedOver(peer) < 1:
			narrow = append(narrow, lossTo(peer))
		}
		if fastest := find(t.ranked, (*row).ours); standard.against(fastest) > 0 {
			toOurs = append(toOurs, lossTo(fastest))
		}
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Where we lose"}}
	add := func(items doc.List, intro doc.Paragraph) {
		if items != nil {
			blocks = append(blocks, intro, items)
		}
	}
	add(failures, "The default fails in these cases:")
	add(toPeers, "A peer is clearly faster in these cases:")
	add(narrow, "A peer is ahead in these cases, by a gap that noise could explain:")
	if len(blocks) == 1 {
		blocks = append(blocks, doc.Paragraph("No peer is ahead of the default in these results."))
	}
	add(toOurs, "Another of our strategies is clearly faster in these cases:")
	return append(blocks, doc.Paragraph("This is about time alone. A peer may need less memory; the tables show both."))
}
