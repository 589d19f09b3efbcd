package report

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
)

// fact is one thing that a run's figures depend on.
type fact struct{ name, value string }

func (r *run) facts() []fact {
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

func (r *run) day() string { return r.Date.UTC().Format(time.DateOnly) }

// machines is the table of facts, with a column for each run.
func machines(runs []*run, names []string) doc.Table {
	grid := doc.Table{Columns: doc.Words(append([]string{""}, names...)...)}
	for i, f := range runs[0].facts() {
		cells := []string{f.name}
		for _, r := range runs {
			cells = append(cells, r.facts()[i].value)
		}
		grid.Add(plain(cells)...)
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
	for _, run := range r.runs {
		if !run.Complete {
			warn(doc.Markup("The run was stopped before its end, so some results are missing or rest on few samples. Its command with `--resume` finishes it."))
		}
		if run.Scale == "smoke" {
			warn(doc.Markup("At the smoke scale, starting a process takes much of the time. It shows that all works; to choose a strategy, use `--scale small` or `full`."))
		}
		for _, same := range groupBy(run.Warnings, func(w record.Warning) string { return w.Remedy }) {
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
	for _, t := range r.tables() {
		for _, failed := range filter(t.rows, func(r *row) bool { return (r.ours() || r.Kind == record.Twin) && r.faulty() }) {
			warn(doc.Textf("%s: `%s` is listed as %s. That is a fault in bulkbench.", t.title(), failed.Name, failed.timeText()))
		}
	}
	return blocks
}

func (r *Report) method(from origin) []doc.Block {
	var days []string
	var records []doc.Block
	for _, run := range r.runs {
		if run.Shapes {
			days = append(days, "corners of "+run.day())
		} else {
			days = append(days, "run of "+run.day())
		}
		file := path.Join(from(run), record.FileName)
		records = append(records, doc.Link{Label: doc.Textf("Every sample: %s", file), Path: file})
	}
	return append([]doc.Block{
		doc.Heading{Level: 2, Text: "Method"},
		doc.List{
			"Every contender is a command, timed as a whole in a fresh process. After a warm-up, rounds interleave the contenders in a seeded order. " +
				"One that is too slow for six samples has no warm-up.",
			"Every timed run's output is checked. What is wrong, crashes, times out or outgrows its memory cap stays in the table and gets no rank.",
			doc.Textf("Two times tie unless a Mann-Whitney test tells them apart at p ≤ 0.05, as in benchstat. Where samples are too few for that, "+
				"they tie unless their ranges are apart and their medians differ by more than %s.", formatShare(plainGap-1)),
			doc.Text(legend),
			"A peer's time includes its start, such as loading Python. A database server shares the cores, and its CPU time and memory are not counted.",
			doc.Markup("We wrote the strategies, the fixtures and the peers' queries, and tuned the strategies on such fixtures. " +
				"bulkbench's `docs/method.md` lists the biases. To be sure, run `bench run TASK --input FILE` on your own data."),
		},
		doc.Heading{Level: 3, Text: "Hardware and records"},
		machines(r.runs, days),
	}, records...)
}
