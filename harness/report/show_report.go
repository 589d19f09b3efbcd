package report

import (
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/harness/report/doc"
)

const introduction doc.Paragraph = "Each job below was done in several ways, by our strategies and by other programs, the peers. " +
	"Every output was checked, and only right ones are ranked. The figures hold for this machine and these inputs; " +
	"the method and its biases are at the end."

var whatToUse = doc.Heading{Level: 2, Text: "What to use"}

// origin gives the path from the folder of a document to that of a run.
type origin func(*run) string

// Print writes every table and sweep for a terminal, then the corners, and ends with the warnings and recommendations.
func (r *Report) Print(w io.Writer) error {
	var blocks []doc.Block
	for _, t := range r.usualTasks() {
		blocks = append(blocks, doc.Heading{Level: 2, Text: t.Name + ": " + t.Summary})
		for _, table := range t.tables {
			if !t.sweepsTell(table) {
				blocks = append(append(blocks, doc.Heading{Level: 3, Text: table.heading()}), table.results()...)
			}
		}
		for _, s := range t.sweeps {
			blocks = append(blocks, s.blocks()...)
		}
	}
	if blocks != nil {
		blocks = append(blocks, legend)
	}
	if corners := r.corners(); corners != nil {
		blocks = slices.Concat(blocks, corners, r.losses())
	}
	return doc.WriteText(w, slices.Concat(blocks, r.warnings(), r.recommendations())...)
}

// sweepsTell reports whether a table is a side case in which all went well and all is shown by a sweep.
func (t *task) sweepsTell(table *table) bool {
	return table.Side && slices.ContainsFunc(t.sweeps, func(s *sweep) bool {
		return slices.Contains(s.steps, table) && !slices.ContainsFunc(table.rows, func(r *row) bool {
			return !r.whole() || len(s.track(r.Name).entered()) < 2
		})
	})
}

func (r *Report) document(from origin) doc.Document {
	first := r.runs[0]
	blocks := slices.Concat([]doc.Block{introduction}, r.warnings(), r.recommendations(r.overview()...), r.peers(), r.losses())
	for _, t := range r.usualTasks() {
		blocks = append(blocks, t.section(from)...)
	}
	return doc.Document{
		Title: "bulkbench report",
		Subtitle: doc.Textf("%s · %s/%s · %s · %s scale · %s",
			hardware(first.Machine), first.Machine.OS, first.Machine.Arch, first.Machine.Go, first.Scale, first.day()),
		Blocks: slices.Concat(blocks, r.corners(), r.method(from)),
	}
}

// section tells a task's story: its headline in full, its other cases folded, then sweeps and lessons.
func (t *task) section(from origin) []doc.Block {
	blocks := []doc.Block{doc.Heading{Level: 2, Text: t.Name}, doc.Paragraph(doc.Plain(sentence(t.Summary)))}
	var sideCases []doc.Block
	// A large headline may race only the best; the ladder is then in a smaller case.
	richest := find(t.tables, func(a *table) bool {
		return !slices.ContainsFunc(t.tables, func(b *table) bool { return b.strategies() > a.strategies() })
	})
	for i, table := range t.tables {
		heading := doc.Heading{Level: 3, Text: table.heading()}
		if table.Side && i > 0 {
			heading.Level++
			sideCases = append(append(sideCases, heading), table.results()...)
			continue
		}
		blocks = append(blocks, heading)
		folded := doc.Details{Summary: "Memory, allocation and disk", Blocks: []doc.Block{table.resources()}}
		if i == 0 || table == richest {
			blocks = append(blocks, append(table.figures(), table.hotSpots()...))
		} else if table.strategies() > 2 {
			folded = doc.Details{Summary: "Charts, memory, allocation and disk", Blocks: []doc.Block{table.figures(), table.resources()}}
		}
		blocks = append(blocks, table.results()...)
		if len(table.ranked) > 0 {
			blocks = append(blocks, folded)
		}
	}
	for _, s := range t.sweeps {
		blocks = append(blocks, s.blocks()...)
	}
	blocks = append(blocks, t.claimsChecked()...)
	if sideCases != nil {
		blocks = append(blocks, doc.Details{Summary: "Tables of the side cases", Blocks: sideCases})
	}
	return append(blocks, t.profiles(from)...)
}

// sentence gives a phrase its capital and its full stop.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(phrase[size:], ".") + "."
}
