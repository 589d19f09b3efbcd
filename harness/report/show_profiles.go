package report

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/chart"
	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// hotSpots draws where the default strategy spends its CPU time in this table, if it was profiled here.
func (t *table) hotSpots() doc.Gallery {
	r := t.row(t.task.Best)
	if r == nil || r.CPUProfile == nil || len(r.CPUProfile.Top) == 0 {
		return nil
	}
	var c chart.Bars
	for _, f := range r.CPUProfile.Top {
		c.Bars = append(c.Bars, chart.Bar{Label: shortFunction(f.Name), Note: formatShare(f.Share), Value: f.Share, Tone: chart.Ours})
	}
	return doc.Gallery{{
		Name: t.title() + " functions", Title: "Where the default spends its time", Chart: c,
		Caption: "Each function's own share of the CPU profile.",
	}}
}

// profiles lists each strategy's hottest functions, and the command that opens its flame graph.
func (t *task) profiles(from origin) []doc.Block {
	var blocks []doc.Block
	opened := false
	for _, table := range t.tables {
		for _, r := range filter(table.rows, func(r *row) bool { return r.CPUProfile != nil }) {
			var functions doc.Notes
			var commands []string
			describe := func(kind string, p *record.Profile) {
				if p == nil {
					return
				}
				functions = append(functions, doc.Textf("%s: %s", kind, hottest(p)))
				if table.run.offers(p, from) {
					commands = append(commands, "go tool pprof -http=localhost:0 "+shellquote.Join(path.Join(from(table.run), p.Path)))
				}
			}
			describe("CPU", r.CPUProfile)
			describe("Allocation", r.HeapProfile)
			blocks = append(blocks, doc.Paragraph(doc.Textf("`%s` on %s", r.Name, table.Label())), functions)
			if commands != nil {
				blocks, opened = append(blocks, doc.Code{Language: "sh", Source: strings.Join(commands, "\n")}), true
			}
		}
	}
	if blocks == nil {
		return nil
	}
	intro := doc.Textf("The profiles were not kept with this run. `bench run %s` makes them, for flame graphs.", t.Name)
	if opened {
		intro = "Run a command in this report's folder, then choose View, Flame Graph."
	}
	return []doc.Block{doc.Details{Summary: "Hottest functions of each strategy", Blocks: append([]doc.Block{doc.Paragraph(intro)}, blocks...)}}
}

// offers reports whether a document may point at a profile. The report in a run's own folder
// follows from the record alone. One written elsewhere is for publishing, often without the profiles.
func (r *run) offers(p *record.Profile, from origin) bool {
	if from(r) == "." {
		return true
	}
	_, err := os.Stat(filepath.Join(r.dir, filepath.FromSlash(p.Path)))
	return err == nil
}

func hottest(p *record.Profile) doc.Text {
	if len(p.Top) == 0 {
		return "too brief to be sampled"
	}
	return list(p.Top[:min(len(p.Top), 4)], func(f record.Function) doc.Text {
		return doc.Textf("`%s` %s", shortFunction(f.Name), formatShare(f.Share))
	})
}

// shortFunction drops a function's import path and type arguments.
func shortFunction(name string) string {
	if open, end := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']'); 0 < open && open < end {
		name = name[:open] + name[end+1:]
	}
	return path.Base(name)
}
