package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
)

// Explain prints a task's lessons, or the lecture on an axis. If the report holds a run, each claim is checked against it.
func (r *Report) Explain(w io.Writer, name string) error {
	page := r.lessons[name]
	if page == nil {
		return fmt.Errorf("%s has no lessons", name)
	}
	t := cmp.Or(r.results.Task(name), new(analysis.Task))
	var blocks []doc.Block
	unchecked := false
	for _, section := range page.Sections {
		blocks = append(blocks, doc.Heading{Level: 2, Text: doc.Markup(section.Heading).Bare()})
		for _, part := range section.Parts {
			switch part := part.(type) {
			case lesson.Prose:
				blocks = append(blocks, proseBlock(part))
			case lesson.Caveat:
				blocks = append(blocks, doc.Warning(doc.Markup(string(part))))
			case lesson.Evidence:
				blocks = append(blocks, r.lectureResult(name, part)...)
			case lesson.Code:
				blocks = append(blocks, excerpt(part))
			case lesson.Claim:
				f := t.Check(part)
				unchecked = unchecked || f.Status == analysis.NotMeasured
				lines := doc.Notes{"Claim: " + claimText(part)}
				if len(r.results.Runs) > 0 {
					lines = append(lines, "=> "+doc.Join(": ", badge(f), r.claimFigures(part, f)))
				}
				blocks = append(blocks, lines)
			}
		}
	}
	if unchecked {
		blocks = append(blocks, doc.Paragraph("To check every claim on this machine:"),
			doc.Code{Source: "bench run " + name + " --scale full --out my-run\nbench explain " + name + " my-run"})
	}
	return doc.WriteText(w, blocks...)
}

// lessonsOf returns a task's page, which is empty if it has none.
func (r *Report) lessonsOf(task string) *lesson.Page {
	return cmp.Or(r.lessons[task], new(lesson.Page))
}

// caveats returns what must be said wherever a strategy is advised.
func (r *Report) caveats(choice *analysis.Row) []doc.Text {
	return items.Map(r.lessonsOf(choice.Table.Task.Name).Caveats(choice.Name), func(c lesson.Caveat) doc.Text { return doc.Markup(string(c)) })
}

// proseBlock fills a paragraph or a list to the terminal's width, and keeps a table as it is.
func proseBlock(lines lesson.Prose) doc.Block {
	text := strings.Join(lines, "\n")
	fill := func(s string) doc.Text { return doc.Markup(strings.Join(strings.Fields(s), " ")) }
	switch {
	case strings.HasPrefix(text, "|"):
		return doc.Code{Source: text}
	case strings.HasPrefix(text, "- "):
		var items doc.List
		for item := range strings.SplitSeq(text[len("- "):], "\n- ") {
			items = append(items, fill(item))
		}
		return items
	default:
		return doc.Paragraph(fill(text))
	}
}

func excerpt(c lesson.Code) doc.Code {
	lines := c.Lines
	if c.File != "" {
		lines = slices.Insert(slices.Clone(lines), 0, "// "+c.File)
	}
	return doc.Code{Language: c.Language, Source: strings.Join(lines, "\n")}
}

func claimText(c lesson.Claim) doc.Text {
	text := doc.Textf("`%s` %s", c.Subject, c.Verb)
	if c.Other != "" {
		text += doc.Textf(" `%s`", c.Other)
	}
	if c.With != "" {
		text += doc.Textf(" with `%s`", c.With)
	}
	return text + "."
}

func badge(f analysis.Finding) doc.Text {
	styles := map[analysis.Status]doc.Style{analysis.Holds: doc.Good, analysis.Refuted: doc.Bad}
	return cmp.Or(styles[f.Status], doc.Unsure).Of(string(f.Status))
}

// claimFigures gives the figures behind a finding, each with the settings that the other lacks.
func (r *Report) claimFigures(c lesson.Claim, f analysis.Finding) doc.Text {
	if len(f.Rows) == 0 {
		return ""
	}
	table := f.Rows[0].Table
	differing := table.Differences(f.Rows[len(f.Rows)-1].Table)
	sliced := slices.ContainsFunc(f.Rows, func(r *analysis.Row) bool { return r.Slice != nil })
	figures := items.Map(f.Rows, func(row *analysis.Row) string {
		if !row.Finished() {
			return string(row.Outcome)
		}
		figure := formatBytes(row.Measure(c.Measure).Median())
		if sliced {
			figure = throughput(row)
		} else if c.Measure == lesson.Time || c.Measure == lesson.CPU {
			figure = formatSeconds(row.Measure(c.Measure).Median())
		}
		details := items.Map(differing, func(flag string) string { return flag + " " + setting(row.Table, flag) })
		if row.Slice != nil {
			details = append(details, "a slice")
		}
		return fmt.Sprintf("%s (%s)", figure, joinParts(append(details, fmt.Sprint("n=", len(row.Time)))...))
	})
	return doc.Textf("%s on %s", strings.Join(figures, " against "), table.LabelWithout(differing...)+r.commitOf(table))
}

// claimsChecked is the table of those claims of the task's lessons that its results speak to.
func (r *Report) claimsChecked(t *analysis.Task) []doc.Block {
	grid := doc.Table{Columns: doc.Words("claim", "verdict", "figures", "lesson")}
	for _, section := range r.lessonsOf(t.Name).Sections {
		for _, claim := range section.Claims() {
			if f := t.Check(claim); f.Status != analysis.NotMeasured {
				grid.Add(claimText(claim), badge(f), r.claimFigures(claim, f), doc.Markup(section.Heading))
			}
		}
	}
	if len(grid.Rows) == 0 {
		return nil
	}
	return []doc.Block{
		doc.Heading{Level: 3, Text: t.Name + " lessons, checked against these results"},
		grid,
		doc.Notes{doc.Textf("`bench explain %s` tells the lessons in full.", t.Name)},
	}
}
