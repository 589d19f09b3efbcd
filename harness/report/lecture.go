package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// lectureAnswers returns the answers to the question on an axis, or nil.
func (r *Report) lectureAnswers(axis string) []analysis.Answer {
	for _, answers := range r.results.Answers() {
		if answers[0].Axis() == axis {
			return answers
		}
	}
	return nil
}

// Answers reports whether the runs hold a result for the lecture on an axis.
func (r *Report) Answers(axis string) bool { return r.lectureAnswers(axis) != nil }

// lectureResult is this machine's answer to a lecture's question: in words, as a chart, and in evidence.
func (r *Report) lectureResult(axis string, columns lesson.Evidence) []doc.Block {
	answers := r.lectureAnswers(axis)
	if answers == nil {
		return []doc.Block{doc.Paragraph("No run at hand has this result. To get it for this machine:"),
			doc.Code{Source: "bench all --out my-run\nbench explain " + axis + " my-run"}}
	}
	run := answers[0].Table().Run
	blocks := []doc.Block{
		doc.Paragraph(doc.Textf("From %s, on %s, at the %s scale:", run.Dir, hardware(run.Machine), run.Scale)),
		doc.Cards{r.answerCard(answers)}, textChart(r.answerBars(answers)),
	}
	if slide := filepath.Join(In(run.Dir).charts(), doc.Slug(answers[0].Text)+".svg"); isFile(slide) {
		blocks = append(blocks, doc.Paragraph(doc.Textf("The same chart for a slide: %s", slide)))
	}
	return append(blocks, r.evidenceTable(answers, columns)...)
}

// textChart draws bars in a terminal.
func textChart(bars chart.Bars) doc.Table {
	const width = 30
	longest := slices.Max(items.Map(bars, func(b chart.Bar) float64 { return b.Value }))
	grid := doc.Table{Columns: doc.Words("", "throughput: longer is faster", "")}
	for i, b := range bars {
		if i == 0 || b.Group != bars[i-1].Group {
			condition, _, _ := strings.Cut(b.Group, ",")
			grid.Add(doc.Plain(condition))
		}
		grid.Add(plain("  "+b.Label, strings.Repeat("█", int(math.Ceil(width*(b.Value/longest)))), b.Note)...)
	}
	return grid
}

// evidenceCells formats each figure that a lecture can ask for. Those of samples are medians.
var evidenceCells = map[string]func(*analysis.Row) string{
	"page faults":      median(func(s record.Sample) float64 { return float64(s.MinorFaults + s.MajorFaults) }, formatCount),
	"system time":      median(func(s record.Sample) float64 { return s.System.Seconds() }, formatSeconds),
	"bytes copied":     median(func(s record.Sample) float64 { return float64(s.ReadBytes) }, formatBytes),
	"CPU time":         median(func(s record.Sample) float64 { return s.CPU.Seconds() }, formatSeconds),
	"context switches": median(func(s record.Sample) float64 { return float64(s.VoluntarySwitches + s.ForcedSwitches) }, formatCount),
	"memory":           func(r *analysis.Row) string { return memoryText(r).Bare() },
	"lock wait":        untimed(func(e *record.Evidence) string { return formatSeconds(e.LockWait.Seconds()) }),
	"time blocked":     untimed(func(e *record.Evidence) string { return formatSeconds(e.Blocked.Seconds()) }),
	"instructions":     counter(func(c *record.Counters) int64 { return c.Instructions }),
	"cycles":           counter(func(c *record.Counters) int64 { return c.Cycles }),
	"cache misses":     counter(func(c *record.Counters) int64 { return c.CacheMisses }),
}

func median(of func(record.Sample) float64, format func(float64) string) func(*analysis.Row) string {
	return func(r *analysis.Row) string { return unlessZero(stats.Of(r.Samples, of).Median(), format) }
}

func untimed(format func(*record.Evidence) string) func(*analysis.Row) string {
	return func(r *analysis.Row) string {
		if r.Evidence == nil {
			return ""
		}
		return format(r.Evidence)
	}
}

func counter(of func(*record.Counters) int64) func(*analysis.Row) string {
	return untimed(func(e *record.Evidence) string {
		return unlessZero(float64(of(cmp.Or(e.Counters, new(record.Counters)))), formatCount)
	})
}

// evidenceTable shows why the rows of a question's answers differ, also at the block sizes that they were tried with.
func (r *Report) evidenceTable(answers []analysis.Answer, asked lesson.Evidence) []doc.Block {
	columns := slices.Concat(asked, []string{"instructions", "cycles", "cache misses"})
	grid := doc.Table{Columns: slices.Concat(doc.Words("strategy", "case"), doc.Numbers("time", "n"), doc.Numbers(columns...))}
	first := answers[0].Table()
	byBlockSize := r.results.Task(first.Task.Name).ByBlockSize(answers[0])
	for _, a := range slices.Concat(answers, byBlockSize) {
		if a.Condition == "" && len(byBlockSize) > 0 {
			a.Condition = "default blocks"
		}
		// One order throughout lets the eye follow a strategy from case to case.
		for _, row := range slices.SortedFunc(slices.Values(a.Rows), func(x, y *analysis.Row) int { return cmp.Compare(answerName(a, x), answerName(a, y)) }) {
			cells := []doc.Text{doc.Mono.Of(answerName(a, row)), doc.Plain(joinParts(a.Condition, size(a.Table()))), timeText(row), counts(row)}
			grid.Add(append(cells, items.Map(columns, func(name string) doc.Text { return doc.Plain(evidenceCells[name](row)) })...)...)
		}
	}
	notes := doc.Notes{"Waits and the processor's counters come from one untimed run, and add up over all workers. The rest are medians of n samples."}
	if why := first.Run.Machine.NoCounters; why != "" {
		notes = append(notes, doc.Textf("Instructions, cycles and cache misses were not counted. %s", sentence(why)))
	}
	return []doc.Block{grid.WithoutEmptyColumns(), notes}
}

// checkEvidence refuses a lecture that asks for a figure that is not recorded.
func checkEvidence(page *lesson.Page) error {
	for _, name := range page.Evidence() {
		if evidenceCells[name] == nil {
			return fmt.Errorf("there is no evidence called %q; there is %s", name, strings.Join(slices.Sorted(maps.Keys(evidenceCells)), ", "))
		}
	}
	return nil
}
