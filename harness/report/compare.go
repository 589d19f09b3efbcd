package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
)

// Comparison is what changed from one build to another.
type Comparison struct {
	// preface says what was compared, and what besides the code may have moved the times.
	preface []doc.Block
	changes []analysis.Change
	tables  []doc.Block
	// stopped is true if the new run did not reach its end.
	stopped bool
}

const (
	aboutPairs doc.Paragraph = "The two builds ran in turns, n times each. Old and new are medians; the change comes from the ratio in each pair, so it can differ from theirs. " +
		"It counts only if its interval leaves out zero. " +
		"All the intervals hold together with 95% confidence."
	aboutRuns doc.Paragraph = "A tie does not prove two times equal, and nothing is known on fewer than three samples a side (n). " +
		"A slowdown that the ceiling and the peers share is the machine's. Separate runs meet different noise; --against avoids that."
)

// Paired compares the two builds of a run with --against. It returns nil for any other run.
func (r *Report) Paired() *Comparison {
	changes := r.results.Pairs()
	if changes == nil {
		return nil
	}
	grid := changeGrid(changes, func(r *analysis.Row) doc.Text {
		name := doc.Plain(r.Table.Task.Name + " " + r.Table.LabelWithout(analysis.SizeFlag))
		if r.IsDefault() {
			return name
		}
		return name + " " + label(r)
	})
	run := r.firstRun()
	builds := doc.Paragraph(doc.Textf("Old: %s. New: commit %s. Machine: %s.", run.Base, run.Machine.Commit, hardware(run.Machine)))
	return &Comparison{append([]doc.Block{builds}, r.warnings()...), changes, []doc.Block{grid, aboutPairs}, !run.Complete}
}

// againstBase is the section on a run's pairs, if it has any.
func (r *Report) againstBase() []doc.Block {
	c := r.Paired()
	if c == nil {
		return nil
	}
	return append([]doc.Block{doc.Heading{Level: 2, Text: "Against the base"}, c.preface[0]}, c.tables...)
}

// Compare matches the results of two separate runs.
func Compare(before, after *Report) *Comparison {
	c := &Comparison{stopped: !after.firstRun().Complete}
	now := facts(after.firstRun())
	for i, then := range facts(before.firstRun()) {
		switch {
		case then == now[i]:
		case then.name == "commit":
			c.preface = append(c.preface, doc.Paragraph(doc.Textf("From commit %s to %s.", then.value, now[i].value)))
		default:
			c.preface = append(c.preface, doc.Warning(doc.Textf(
				"The runs differ in %s: %s, then %s. Changes may come from that and not from the code.", then.name, then.value, now[i].value)))
		}
	}
	c.preface = slices.Concat(c.preface, before.warningsAs("old run"), after.warningsAs("new run"))

	cases := analysis.Match(before.results, after.results)
	for i, changes := range analysis.CompareRuns(cases) {
		c.changes = append(c.changes, changes...)
		c.tables = append(c.tables, doc.Heading{Level: 3, Text: cases[i].First().Title()})
		switch {
		case cases[i][0] == nil:
			c.tables = append(c.tables, doc.Notes{"Only in the new run."})
		case cases[i][1] == nil:
			c.tables = append(c.tables, doc.Notes{"Missing from the new run."})
		default:
			c.tables = append(c.tables, changeGrid(changes, label), differences(cases[i]))
		}
	}
	c.tables = append(c.tables, aboutRuns)
	return c
}

// Format says how a comparison is written.
type Format int

// The formats.
const (
	Terminal Format = iota
	Markdown
)

func (f Format) write(w io.Writer, blocks ...doc.Block) error {
	if f == Markdown {
		return doc.WriteMarkdown(w, blocks...)
	}
	return doc.WriteText(w, blocks...)
}

// Print writes the changes.
func (c *Comparison) Print(w io.Writer, f Format) error {
	return f.write(w, slices.Concat(c.preface, c.tables)...)
}

// Gate writes the results that got worse, and returns their number. A slowdown counts above limit, a fraction.
// It is an error if the new run was stopped, or too short for any verdict, since that would pass whatever the code did.
func (c *Comparison) Gate(w io.Writer, f Format, limit float64) (regressions int, err error) {
	var found doc.List
	judged, unknown := 0, 0
	for _, change := range c.changes {
		row := change.Row()
		switch regression := change.Regression(limit); {
		case regression != analysis.NoRegression:
			found = append(found, doc.Textf("%s: `%s` %s.", row.Table.Title(), row.ShortName(), describe(change, regression)))
		case !row.UnderTest() || change.Old == nil || change.New == nil || !change.New.Finished():
		case change.Verdict == stats.Unknown:
			unknown++
		default:
			judged++
		}
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Regressions"}, found}
	switch {
	case found != nil:
	case judged == 0:
		blocks = append(blocks, doc.Paragraph("None was found, but no time could be judged."))
	default:
		blocks = append(blocks, doc.Paragraph(doc.Textf("None over %s%% in %s.", trimZeros(digits(100*limit)), plural(judged, "result"))))
	}
	if unknown > 0 {
		blocks = append(blocks, doc.Warning(doc.Textf(
			"%s could not be judged, for too few samples or too much noise. A higher `--count` or `--budget` helps.", plural(unknown, "result"))))
	}
	return len(found), cmp.Or(f.write(w, blocks...), c.checkJudgeable())
}

func (c *Comparison) checkJudgeable() error {
	timed := items.Filter(c.changes, func(c analysis.Change) bool { return c.Comparable() && c.New.UnderTest() })
	enough := func(c analysis.Change) bool { return min(len(c.Old.Time), len(c.New.Time)) >= stats.MinSamples }
	switch {
	case c.stopped:
		return errors.New("the run was stopped before its end; repeat its command with --resume")
	case len(timed) > 0 && !slices.ContainsFunc(timed, enough):
		return fmt.Errorf("no time has the %d samples a side that a verdict needs; run with a higher --count", stats.MinSamples)
	default:
		return nil
	}
}

func describe(c analysis.Change, regression analysis.Regression) string {
	switch regression {
	case analysis.TurnedFaulty:
		return "is now " + string(c.New.Outcome)
	case analysis.Missing:
		if c.New == nil {
			return "is missing from the new run"
		}
		return "is missing from the new run: " + string(c.New.Outcome)
	case analysis.OtherSize:
		return "ran on an input of another size, so its time is missing from the new run"
	case analysis.OtherAnswer:
		return "gives another answer than before on the same input"
	default:
		return fmt.Sprintf("is slower: %s (n=%s)", formatChange(c.Ratio), counts(c.Old, c.New))
	}
}

func formatChange(ratio float64) string { return fmt.Sprintf("%+.1f%%", 100*(ratio-1)) }

func changeGrid(changes []analysis.Change, name func(*analysis.Row) doc.Text) doc.Table {
	grid := doc.Table{Columns: slices.Concat(
		doc.Words("contender"), doc.Numbers("old", "new", "change", "interval", "n"), doc.Words("verdict"), doc.Numbers("memory"))}
	side := func(r *analysis.Row) doc.Text {
		if r == nil {
			return "missing"
		}
		return timeText(r)
	}
	for _, c := range changes {
		var ratio, bounds, verdict, memory doc.Text
		if c.Old == nil || c.New == nil || !c.Old.Finished() || !c.New.Finished() {
			grid.Add(name(c.Row()), side(c.Old), side(c.New))
			continue
		}
		if verdict = "inputs differ"; c.Comparable() {
			ratio, verdict, memory = doc.Plain(formatChange(c.Ratio)), changeVerdict(c), memoryChange(c)
		}
		if c.Lo > 0 {
			bounds = doc.Textf("%s to %s", formatChange(c.Lo), formatChange(c.Hi))
		}
		grid.Add(name(c.Row()), side(c.Old), side(c.New), ratio, bounds, counts(c.Old, c.New), verdict, memory)
	}
	return grid.WithoutEmptyColumns()
}

func changeVerdict(c analysis.Change) doc.Text {
	if c.Drift > 1 && c.Verdict != stats.More {
		return doc.Unsure.Of("machine " + formatChange(c.Drift))
	}
	return [...]doc.Text{
		stats.Less: doc.Good.Of("faster"), stats.More: doc.Bad.Of("slower"),
		stats.Tie: doc.Unsure.Of("tie"), stats.Unknown: doc.Unsure.Of("not known"),
	}[c.Verdict]
}

// memoryChange is empty unless the memory differs by more than noise.
func memoryChange(c analysis.Change) doc.Text {
	before, after := c.Old.Measure(lesson.Memory), c.New.Measure(lesson.Memory)
	if v := stats.Compare(before, after, 0); v != stats.Less && v != stats.More || before.Median() == 0 {
		return ""
	}
	return doc.Plain(formatChange(after.Median() / before.Median()))
}

// differences points out where a case's input or peers are not the same in all reports.
func differences(m analysis.Matched) doc.Notes {
	var notes doc.Notes
	if slices.ContainsFunc(m.Present(), func(t *analysis.Table) bool { return t.Input != m.First().Input }) {
		inputs := items.Map(m.Present(), func(t *analysis.Table) string { return joinParts(formatInput(t.Input), t.Input.Fixture) })
		notes = append(notes, doc.Textf("The fixture differs: %s.", strings.Join(inputs, "; then ")))
	}
	for _, series := range m.Series() {
		if versions := slices.Compact(items.Map(series.Finished(), func(r *analysis.Row) string { return r.Version })); len(versions) > 1 {
			notes = append(notes, doc.Textf("The version of %s differs: %s.", series.Finished()[0].Name, strings.Join(versions, ", then ")))
		}
	}
	return notes
}
