package report

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

// wellSampled reports whether a row's profiles rest on enough samples to be shown.
func wellSampled(r *analysis.Row) bool {
	return r != nil && r.Finished() && r.CPUProfile != nil && r.CPUProfile.Samples >= record.LeastProfileSamples
}

// hotSpots draws where the default strategy spends its CPU time in this table, if it was profiled here.
func (r *Report) hotSpots(t *analysis.Table) doc.Gallery {
	if !wellSampled(t.Default()) {
		return nil
	}
	p := t.Default().CPUProfile
	bars := chart.Bars(items.Map(p.Top, func(f record.Function) chart.Bar {
		return chart.Bar{Label: shortFunction(f.Name), Note: formatShare(f.Share), Value: f.Share, Tone: chart.Ours}
	}))
	caption := fmt.Sprintf("Bars show each function's own share of %d CPU samples.", p.Samples)
	return doc.Gallery{r.figure(t, "functions", "where the default spends its time", caption, bars)}
}

// flames sets the naive program's flame graph beside the default's.
func (r *Report) flames(t *analysis.Task) []doc.Block {
	var gallery doc.Gallery
	for _, rowOf := range []func(*analysis.Table) *analysis.Row{(*analysis.Table).Naive, (*analysis.Table).Default} {
		rows := items.Filter(items.Map(t.Tables, rowOf), func(r *analysis.Row) bool { return wellSampled(r) && len(r.CPUProfile.Stacks) > 0 })
		if len(rows) == 0 {
			continue
		}
		row := slices.MaxFunc(rows, func(a, b *analysis.Row) int { return a.Table.Run.Date.Compare(b.Table.Run.Date) })
		flame := chart.Flame{}
		for stack, samples := range row.CPUProfile.Stacks {
			flame[strings.Join(items.Map(strings.Split(stack, ";"), shortFunction), ";")] += samples
		}
		caption := fmt.Sprintf("It does %s on %s (n=%d). A function's width is its share of %d CPU samples, and it lies under its caller. The Go runtime is grey.",
			throughput(row), formatInput(*cmp.Or(row.Slice, &row.Table.Input)), len(row.Time), row.CPUProfile.Samples)
		gallery = append(gallery, r.figure(row.Table, "flame "+row.ShortName(), "flame graph of "+row.ShortName(), caption, flame))
	}
	if gallery == nil {
		return nil
	}
	return []doc.Block{doc.Heading{Level: 3, Text: t.Name + " flame graphs"}, gallery}
}

// profiles lists each strategy's hottest functions, and the command that opens its flame graph.
func profiles(t *analysis.Task, from origin) []doc.Block {
	var blocks []doc.Block
	intro := doc.Textf("The profiles were not kept with this run. `bench run %s` makes them, for flame graphs.", t.Name)
	for _, table := range t.Tables {
		for _, r := range items.Filter(table.Rows, wellSampled) {
			functions := doc.Notes{doc.Textf("CPU, of %d samples: %s", r.CPUProfile.Samples, hottest(r.CPUProfile))}
			if r.HeapProfile != nil && len(r.HeapProfile.Top) > 0 {
				functions = append(functions, "Allocation: "+hottest(r.HeapProfile))
			}
			blocks = append(blocks, doc.Paragraph(doc.Textf("`%s` on %s", r.ShortName(), table.Label())), functions)
			var commands []string
			for _, p := range []*record.Profile{r.CPUProfile, r.HeapProfile} {
				// A report outside the run's folder is for publishing, often without the profiles.
				if p != nil && (slices.Contains([]string{".", ".."}, from(table.Run)) || isFile(filepath.Join(table.Run.Dir, filepath.FromSlash(p.Path)))) {
					commands = append(commands, "go tool pprof -http=localhost:0 "+shellquote.Join(path.Join(from(table.Run), p.Path)))
				}
			}
			if commands != nil {
				blocks = append(blocks, doc.Code{Language: "sh", Source: strings.Join(commands, "\n")})
				intro = "Run a command in this page's folder, then choose View, Flame Graph."
			}
		}
	}
	if blocks == nil {
		return nil
	}
	intro += doc.Textf(" Profiles of under %d samples are left out.", record.LeastProfileSamples)
	return []doc.Block{doc.Details{Summary: "Hottest functions", Blocks: append([]doc.Block{doc.Paragraph(intro)}, blocks...)}}
}

func hottest(p *record.Profile) doc.Text {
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
