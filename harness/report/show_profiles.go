package report

import (
	"path"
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
	for _, table := range t.tables {
		for _, r := range table.rows {
			if r.CPUProfile == nil {
				continue
			}
			blocks = append(blocks, doc.Paragraph(doc.Textf("`%s` on %s", r.Name, table.Label())))
			var functions doc.Notes
			var commands []string
			for _, kind := range []struct {
				name    string
				profile *record.Profile
			}{{"CPU", r.CPUProfile}, {"Allocation", r.HeapProfile}} {
				if kind.profile == nil {
					continue
				}
				functions = append(functions, doc.Textf("%s: %s", kind.name, hottest(kind.profile)))
				commands = append(commands, "go tool pprof -http=localhost:0 "+shellquote.Join(path.Join(from(table.run), kind.profile.Path)))
			}
			blocks = append(blocks, functions, doc.Code{Language: "sh", Source: strings.Join(commands, "\n")})
		}
	}
	if blocks == nil {
		return nil
	}
	intro := doc.Paragraph("Run a command in this report's folder, then choose View, Flame Graph.")
	return []doc.Block{doc.Details{Summary: "Hottest functions of each strategy", Blocks: append([]doc.Block{intro}, blocks...)}}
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
