package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
)

// summaryLines is the most that [Report.PrintSummary] writes for a run of ordinary cases.
const summaryLines = 100

// Print writes every table and sweep for a terminal, and ends with the warnings and the conclusions.
func (r *Report) Print(w io.Writer) error {
	var blocks, corners []doc.Block
	for _, t := range r.results.Tasks {
		corners = append(corners, r.corners(t)...)
		if len(t.Tables) == 0 {
			continue
		}
		blocks = append(blocks, doc.Heading{Level: 2, Text: t.Name + ": " + t.Summary}, namesNote(t.Task))
		sweeps := t.Sweeps()
		for _, table := range t.Tables {
			if !shownBySweep(table, sweeps) {
				blocks = append(append(blocks, r.heading(3, table)), results(table)...)
			}
		}
		for _, s := range sweeps {
			blocks = append(blocks, r.sweep(s)...)
		}
	}
	if blocks != nil {
		blocks = append(blocks, legend)
	}
	if corners != nil {
		blocks = slices.Concat(blocks, []doc.Block{doc.Heading{Level: 2, Text: "Corners"}, aboutCorners}, corners, r.losses())
	}
	conclusions := r.againstBase()
	if conclusions == nil {
		conclusions = r.answers()
		if tasks := r.advisable(); len(tasks) > 0 {
			conclusions = append(conclusions, whatToUse, r.adviceCards(tasks, Limits{}))
		}
	}
	return doc.WriteText(w, slices.Concat(blocks, r.engines(), r.warnings(), conclusions)...)
}

// shownBySweep reports whether a table is a side case in which all went well, and a sweep has all of its rows.
func shownBySweep(t *analysis.Table, sweeps []*analysis.Sweep) bool {
	return t.Side && slices.ContainsFunc(sweeps, func(s *analysis.Sweep) bool {
		return slices.Contains(s.Steps, t) && !slices.ContainsFunc(t.Rows, func(r *analysis.Row) bool {
			return !r.Whole() || len(s.Of(r.Name).Present()) < 2
		})
	})
}

// PrintSummary writes a run's conclusions for a terminal, and where to find the rest.
// It takes at most 100 lines, leaving warnings out if it must. Corners and pairs take what they need.
func (r *Report) PrintSummary(w io.Writer) error {
	conclusions := r.againstBase()
	switch {
	case conclusions != nil:
	case r.firstRun().Shapes:
		conclusions = r.losses()
	default:
		conclusions = slices.Concat(r.answers(), r.overview())
	}
	dir := r.firstRun().Dir
	quoted := shellquote.Join(dir)
	more := []doc.Block{
		doc.Paragraph("The charts and every table are in"), doc.Code{Source: In(dir).HTML},
		doc.Paragraph("For the tables, the commands to run, and the reasons:"),
		doc.Code{Source: fmt.Sprintf("bench report %s\nbench recommend %[1]s\nbench explain TASK %[1]s", quoted)},
	}
	warnings := r.warnings()
	for shown := len(warnings); ; shown-- {
		blocks := slices.Concat(conclusions, warnings[:shown])
		if shown < len(warnings) {
			blocks = append(blocks, doc.Warning(doc.Textf("The report has %s.", plural(len(warnings)-shown, "more warning"))))
		}
		var text strings.Builder
		if err := doc.WriteText(&text, append(blocks, more...)...); err != nil {
			return err
		}
		if shown == 0 || strings.Count(text.String(), "\n") <= summaryLines {
			_, err := io.WriteString(w, text.String())
			return err
		}
	}
}
