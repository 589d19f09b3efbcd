package report

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// fact is one thing that a run's figures depend on.
type fact struct{ name, value string }

func facts(r *analysis.Run) []fact {
	m := r.Machine
	return []fact{
		{"CPU", m.CPU},
		{"cores", strconv.Itoa(m.Cores)},
		{"memory", formatRAM(m.Memory)},
		{"system", m.OS + "/" + m.Arch},
		{"kernel", m.Kernel},
		{"file system", m.FileSystem},
		{"Go version", m.Go},
		{"commit", m.Commit},
		{"scale", r.Scale},
	}
}

func day(r *analysis.Run) string { return r.Date.UTC().Format(time.DateOnly) }

// machines is the table of facts, with a column for each run.
func machines(runs []*analysis.Run, names []string) doc.Table {
	grid := doc.Table{Columns: doc.Words(append([]string{""}, names...)...)}
	for i, f := range facts(runs[0]) {
		cells := []string{f.name}
		for _, r := range runs {
			cells = append(cells, facts(r)[i].value)
		}
		grid.Add(plain(cells...)...)
	}
	return grid
}

// shownCauses is how many causes with one remedy are spelled out.
const shownCauses = 3

// warnings gives the reasons to doubt the report, each with its remedy.
func (r *Report) warnings() []doc.Block {
	var blocks []doc.Block
	warn := func(text doc.Text) {
		if block := doc.Block(doc.Warning(text)); !slices.Contains(blocks, block) {
			blocks = append(blocks, block)
		}
	}
	for _, run := range r.results.Runs {
		if !run.Complete {
			warn(doc.Markup("The run was stopped before its end, so some results are missing or rest on few samples. Its command with `--resume` finishes it."))
		}
		if run.Scale == "smoke" {
			warn(doc.Markup("At the smoke scale, starting a process takes much of the time. It shows that all works; to choose a strategy, use `--scale small` or `full`."))
		}
		for _, same := range items.Group(run.Warnings, func(w record.Warning) string { return w.Remedy }) {
			var causes doc.Text
			for _, w := range same[:min(len(same), shownCauses)] {
				if w.Task != "" {
					w.Cause = "in " + strings.TrimSpace(w.Task+" "+w.Case) + ", " + w.Cause
				}
				causes += doc.Plain(sentence(w.Cause)) + " "
			}
			if len(same) > shownCauses {
				causes += doc.Textf("`%s` lists %d more like these. ", record.FileName, len(same)-shownCauses)
			}
			warn(causes + doc.Plain(sentence(same[0].Remedy)))
		}
	}
	for _, t := range r.results.Tables() {
		for _, failed := range items.Filter(t.Rows, func(r *analysis.Row) bool {
			return (r.Ours() || r.Kind == record.Twin || r.Kind == record.Engine || r.Kind == record.Naive) && r.Faulty()
		}) {
			warn(doc.Textf("%s: `%s` is listed as %s. That is a fault in its code.", t.Title(), failed.Name, timeText(failed)))
		}
	}
	return blocks
}

// warningsAs returns the warnings, each led by a name for the report.
func (r *Report) warningsAs(name string) []doc.Block {
	return items.Map(r.warnings(), func(b doc.Block) doc.Block {
		return doc.Warning(doc.Textf("(%s) %s", name, doc.Text(b.(doc.Warning))))
	})
}

func (r *Report) method(from origin) []doc.Block {
	var names []string
	var records []doc.Block
	for _, run := range r.results.Runs {
		if run.Shapes {
			names = append(names, "corners of "+day(run))
		} else {
			names = append(names, "run of "+day(run))
		}
		file := path.Join(from(run), record.FileName)
		records = append(records, doc.Link{Label: doc.Textf("Every sample: %s", file), Path: file})
	}
	return append([]doc.Block{
		doc.Heading{Level: 2, Text: "Method"},
		doc.List{
			"Every contender is a command, timed as a whole in a fresh process. Rounds interleave the contenders in a seeded order.",
			"Every timed run's output is checked. What is wrong, crashes, times out or outgrows its memory cap stays in the table and gets no rank.",
			doc.Textf("One is faster than another if it still wins a Mann-Whitney test (p ≤ 0.05) with %.0f%% added to its times, and the gap exceeds the noise floor. "+
				"Otherwise they tie if their medians are within %.0f%%. Beyond that, or on fewer than %d samples a side, the winner is not known.",
				100*(stats.MinGap-1), 100*(stats.TieGap-1), stats.MinSamples),
			doc.Text(legend),
			"A peer's time includes its start, such as loading Python. A database server shares the cores, and its CPU time and memory are not counted.",
			doc.Markup("The figures hold for this machine and these inputs. bulkbench's authors wrote its strategies, its fixtures and the peers' queries; " +
				"`docs/method.md` lists the biases. To be sure, run `bench run TASK --input FILE` on your own data."),
		},
		doc.Heading{Level: 3, Text: "Hardware and records"},
		machines(r.results.Runs, names),
	}, records...)
}
