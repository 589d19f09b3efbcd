package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/report/doc"
)

const aboutCorners = "These are the awkward inputs of `bench all --shapes`. Each row sets the default strategy beside the fastest other " +
	"program that gave the right answer or, where none ran, beside another of our strategies. Below 1× that one is faster. " +
	"Times are medians, and n counts the samples of each side. A number of workers is what both were asked for; either may use fewer."

// corners is one table for each task, with a row for each of its corners.
func (r *Report) corners() []doc.Block {
	var blocks []doc.Block
	for _, t := range r.tasks {
		if len(t.corners) == 0 {
			continue
		}
		blocks = append(blocks, doc.Heading{Level: 3, Text: t.Name + " corners"}, t.cornerGrid(), t.cornerNotes())
		for _, c := range filter(t.corners, (*table).crowded) {
			blocks = append(append(blocks, doc.Heading{Level: 4, Text: c.heading()}), c.results()...)
		}
	}
	if blocks == nil {
		return nil
	}
	return append([]doc.Block{doc.Heading{Level: 2, Text: "Corners"}, doc.Paragraph(doc.Markup(aboutCorners))}, blocks...)
}

// rival is whom a corner's row shows beside the default: a peer or, where there is none, another of ours. It may be nil.
func (t *table) rival() *row {
	return cmp.Or(t.shownPeer(), find(t.ranked, func(r *row) bool { return r.ours() && !r.isDefault() }))
}

// crowded reports whether the user entered strategies or programs that a corner's one row has no room for.
func (t *table) crowded() bool {
	return slices.ContainsFunc(t.rows, func(r *row) bool { return r.underTest() && !r.isDefault() && r != t.rival() })
}

// cornerName is the corner's name, with its settings if another shares it.
func (t *table) cornerName() string {
	if slices.ContainsFunc(t.task.corners, func(other *table) bool { return other != t && other.Name == t.Name }) {
		return t.Label()
	}
	return t.Name
}

func (t *task) cornerGrid() doc.Table {
	against := "best peer"
	if slices.ContainsFunc(t.corners, func(c *table) bool { return c.rival() != nil && c.rival().ours() }) {
		against = "against"
	}
	grid := doc.Table{Columns: slices.Concat(
		doc.Words("corner"), doc.Numbers("input", "our time", "memory"), doc.Words(against), doc.Numbers("its time", "memory", "our speed", "n"))}
	for _, c := range t.corners {
		cells := []doc.Text{doc.Plain(c.cornerName()), doc.Plain(c.size())}
		if ours, rival := c.row(t.Best), c.rival(); ours != nil && rival != nil {
			cells = append(cells, ours.timeText(), ours.peakText(), rival.labelText(), rival.timeText(), rival.peakText(),
				lead(ours, rival), doc.Textf("%d+%d", len(ours.time), len(rival.time)))
		} else if ours != nil {
			cells = append(cells, ours.timeText(), ours.peakText(), "", "", "", "", doc.Textf("%d", len(ours.time)))
		}
		grid.Add(cells...)
	}
	return grid
}

// caveats are the remarks that bear on a corner's ratio: why a contender has no rank, and how a peer's job differs.
func (r *row) caveats() []string {
	switch {
	case !r.finished():
		return []string{strings.TrimSuffix(string(r.Outcome)+": "+r.Detail, ": ")}
	case !r.whole():
		return []string{"timed on a slice, so it has no ratio"}
	case r.foreign():
		return r.Notes
	default:
		return nil
	}
}

// cornerNotes is the small print of all the corners. Those with the same note share a line.
func (t *task) cornerNotes() doc.Notes {
	var notes doc.Notes
	if set := filter(t.corners, func(c *table) bool { return labelBut(c, sizeFlag) != c.Name && c.cornerName() == c.Name }); len(set) > 0 {
		notes = append(notes, doc.Textf("Settings: %s.", list(set, func(c *table) doc.Text { return doc.Plain(labelBut(c, sizeFlag)) })))
	}
	type note struct{ corner, text string }
	var all []note
	var rows []*row
	for _, c := range t.corners {
		for _, text := range c.Notes {
			all = append(all, note{c.cornerName(), text})
		}
		for _, r := range c.rows {
			for _, text := range r.caveats() {
				all = append(all, note{c.cornerName(), r.label() + ": " + text})
			}
		}
		rows = append(rows, c.rows...)
	}
	notes = append(notes, versions(rows)...)
	for _, same := range groupBy(all, func(n note) string { return n.text }) {
		where := list(same, func(n note) doc.Text { return doc.Plain(n.corner) })
		if len(same) == len(t.corners) {
			where = "all"
		}
		notes = append(notes, doc.Textf("In %s: %s", where, same[0].text))
	}
	return notes
}
