package report

import (
	"io"
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// Print writes the changes for a terminal.
func (c *Comparison) Print(w io.Writer) error {
	blocks := c.differences()
	var compared []change
	for _, m := range c.cases {
		blocks = append(blocks, doc.Heading{Level: 3, Text: m.first().title()})
		if m[0] == nil || m[1] == nil {
			where := map[bool]doc.Text{true: "Only in the new run.", false: "Missing from the new run."}[m[0] == nil]
			blocks = append(blocks, doc.Notes{where})
			continue
		}
		grid := doc.Table{Columns: slices.Concat(doc.Words(m[0].task.labelKey()), doc.Numbers("old", "new", "time"), doc.Words(""), doc.Numbers("memory"))}
		for _, ch := range m.changes() {
			grid.Add(ch.cells()...)
		}
		blocks = append(blocks, grid, m.differences())
		compared = append(compared, filter(m.changes(), change.comparable)...)
	}
	return doc.WriteText(w, append(blocks, tildes(compared)...)...)
}

// differences points out what, besides the code, may have moved the times.
func (c *Comparison) differences() []doc.Block {
	var blocks []doc.Block
	after := c.new.runs[0].facts()
	for i, before := range c.old.runs[0].facts() {
		switch {
		case before == after[i]:
		case before.name == "commit":
			blocks = append(blocks, doc.Paragraph(doc.Textf("From commit %s to %s.", before.value, after[i].value)))
		default:
			blocks = append(blocks, doc.Warning(doc.Textf(
				"The runs differ in %s: %s, then %s. Changes may come from that and not from the code.", before.name, before.value, after[i].value)))
		}
	}
	return slices.Concat(blocks, warningsOf("old run", c.old), warningsOf("new run", c.new))
}

// warningsOf returns a report's warnings, each led by its name.
func warningsOf(name string, r *Report) []doc.Block {
	blocks := r.warnings()
	for i, warning := range blocks {
		blocks[i] = doc.Warning(doc.Textf("(%s) %s", name, doc.Text(warning.(doc.Warning))))
	}
	return blocks
}

// differences points out where a case's input or peers are not the same in all reports.
func (m matched) differences() doc.Notes {
	var notes doc.Notes
	var inputs []doc.Text
	differ := false
	for _, t := range filter(m, func(t *table) bool { return t != nil }) {
		inputs = append(inputs, doc.Join(", ", doc.Plain(formatInput(t.Input)), doc.Plain(t.Input.Fixture)))
		differ = differ || t.Input != m.first().Input
	}
	if differ {
		notes = append(notes, doc.Textf("The fixture differs: %s.", doc.Join("; then ", inputs...)))
	}
	for _, t := range m.contenders() {
		var versions []string
		for _, r := range t.finished() {
			versions = append(versions, r.Version)
		}
		if versions = slices.Compact(versions); len(versions) > 1 {
			notes = append(notes, doc.Textf("The version of %s differs: %s.", t.finished()[0].Name, doc.Join(", then ", plain(versions)...)))
		}
	}
	return notes
}

func (c change) cells() []doc.Text {
	side := func(r *row) doc.Text {
		switch {
		case r == nil:
			return "missing"
		case r.finished():
			return doc.Textf("%s %4s", r.timeText(), r.spread())
		default:
			return r.timeText()
		}
	}
	cells := []doc.Text{c.either().labelText(), side(c.old), side(c.new)}
	switch {
	case c.comparable():
		return append(cells, plain([]string{c.delta(lesson.Time), test(c.old.time, c.new.time).String(), c.delta(lesson.Memory)})...)
	case c.bothFinished():
		return append(cells, "", "inputs differ")
	default:
		return cells
	}
}

// tildes explains, in plain words, each reason for which a ~ was printed.
func tildes(compared []change) []doc.Block {
	var blocks []doc.Block
	if slices.ContainsFunc(compared, func(c change) bool {
		return testable(c.old.time, c.new.time) && (c.delta(lesson.Time) == "~" || c.delta(lesson.Memory) == "~")
	}) {
		blocks = append(blocks, doc.Paragraph("~ means that no change was shown: the old and new samples overlap so much that noise alone "+
			"could explain the gap. p is the chance of so large a gap if nothing had changed, and a change is shown at 0.05 or less. "+
			"A ~ does not prove the two equal: more samples, or a quieter machine, can bring out a small change."))
	}
	if slices.ContainsFunc(compared, func(c change) bool { return !testable(c.old.time, c.new.time) }) {
		blocks = append(blocks, doc.Paragraph("With fewer than four samples a side (n), ~ means only that there are too few samples to tell "+
			"a change from noise, however large it is. Run both sides with --count 6 or more."))
	}
	return blocks
}
