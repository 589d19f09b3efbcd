package report

import (
	"io"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// Explain prints a task's lessons. If r is not nil, each claim is checked against it.
func Explain(w io.Writer, name string, r *Report) error {
	page, err := lesson.Load(name)
	if err != nil {
		return err
	}
	t := &task{Task: &record.Task{Name: name}}
	if r != nil && r.task(name) != nil {
		t = r.task(name)
	}
	var blocks []doc.Block
	unchecked := false
	for _, section := range page.Sections {
		blocks = append(blocks, doc.Heading{Level: 2, Text: doc.Markup(section.Heading).Bare()})
		for _, part := range section.Parts {
			switch part := part.(type) {
			case lesson.Prose:
				blocks = append(blocks, proseBlock(part))
			case lesson.Code:
				blocks = append(blocks, excerpt(part))
			case lesson.Claim:
				f := t.check(part)
				unchecked = unchecked || f.verdict == notMeasured
				lines := doc.Notes{"Claim: " + claimText(part)}
				if r != nil {
					lines = append(lines, "=> "+doc.Join(": ", f.badge(), f.figures))
				}
				blocks = append(blocks, lines)
			}
		}
	}
	if unchecked {
		blocks = append(blocks, doc.Paragraph("To check the claims on this machine:"),
			doc.Code{Source: "bench run " + name + " --out my-run\nbench explain " + name + " my-run"})
	}
	return doc.WriteText(w, blocks...)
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

func (f finding) badge() doc.Text {
	style := doc.Unsure
	switch f.verdict {
	case holds:
		style = doc.Good
	case refuted:
		style = doc.Bad
	}
	return style.Of(string(f.verdict))
}

// claimsChecked is the table of those claims of the task's lessons that its results speak to.
func (t *task) claimsChecked() []doc.Block {
	if t.lessons == nil {
		return nil
	}
	grid := doc.Table{Columns: doc.Words("verdict", "lesson", "claim", "figures")}
	for _, section := range t.lessons.Sections {
		for _, claim := range section.Claims() {
			if f := t.check(claim); f.verdict != notMeasured {
				grid.Add(f.badge(), doc.Markup(section.Heading), claimText(claim), f.figures)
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
