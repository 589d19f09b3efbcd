package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/chart"
	"github.com/bulkbench/bulkbench/harness/internal/doc"
	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
)

// answers gives this machine's answer to each question that the cases pose.
func (r *Report) answers() []doc.Block {
	cards := items.Map(r.results.Answers(), func(answers []analysis.Answer) doc.Card {
		card := r.answerCard(answers)
		card.Blocks = append(card.Blocks, doc.Link{Label: "See the chart", Heading: chartHeading(answers[0])})
		return card
	})
	if len(cards) == 0 {
		return nil
	}
	return []doc.Block{doc.Heading{Level: 2, Text: "Answers"}, doc.Cards(cards)}
}

func (r *Report) answerCard(answers []analysis.Answer) doc.Card {
	return doc.Card{Title: answers[0].Text, Blocks: items.Map(answers, func(a analysis.Answer) doc.Block {
		verdict := doc.Join(": ", doc.Strong.Of(capital(a.Condition)), verdictOf(a))
		times := list(a.Rows, func(row *analysis.Row) doc.Text { return doc.Textf("`%s` %s", answerName(a, row), timeAndCount(row)) })
		return doc.Finding{Verdict: doc.Text(capital(string(verdict))), Evidence: doc.Textf("%s, on %s.", times, r.input(a.Table()))}
	})}
}

// input names a table's task, case and size.
func (r *Report) input(t *analysis.Table) string {
	return joinParts(t.Task.Name+" "+t.LabelWithout(analysis.SizeFlag, analysis.CacheFlag), size(t)) + r.commitOf(t)
}

// answerName spells out a strategy's choices wherever any of the answer's rows leaves the default.
func answerName(a analysis.Answer, row *analysis.Row) string {
	if !row.Ours() {
		return row.Name
	}
	name := a.Name(row)
	var varied []string
	for _, other := range a.Rows {
		varied = slices.Concat(varied, analysis.ChangedChoices(a.Name(other), name), analysis.ChangedChoices(row.Table.Task.Best, name))
	}
	choices := items.Filter(strings.Split(name, "/"), func(choice string) bool { return slices.Contains(varied, choice) })
	return cmp.Or(strings.Join(choices, "/"), row.ShortName())
}

func verdictOf(a analysis.Answer) doc.Text {
	name := func(row *analysis.Row) doc.Text { return doc.Mono.Of(answerName(a, row)) }
	leaders, known := a.Leaders()
	slower := items.Filter(a.Rows, func(row *analysis.Row) bool { return !slices.Contains(leaders, row) })
	switch {
	case slices.ContainsFunc(leaders, func(row *analysis.Row) bool { return !row.Judged() }):
		return doc.Textf("the winner is not known. A verdict needs %d samples a side.", stats.MinSamples)
	case len(leaders) == 1:
		return doc.Textf("%s is the fastest, at %s the speed of %s.", name(leaders[0]), formatRatio(leaders[0].SpeedOver(slower[0])), name(slower[0]))
	}
	verdict := doc.Textf("%s tie.", and(items.Map(leaders, name)))
	if !known {
		verdict = doc.Textf("the winner is not known. Noise hides the order of %s.", and(items.Map(leaders, name)))
	}
	for _, row := range slower {
		winner := items.Find(a.Rows, func(other *analysis.Row) bool { return other.Against(row) == stats.Less })
		verdict += doc.Textf(" %s takes %s as long as %s.", name(row), formatRatio(winner.SpeedOver(row)), name(winner))
	}
	return verdict
}

func chartHeading(a analysis.Answer) string { return "Chart: " + a.Text }

func (r *Report) answerBars(answers []analysis.Answer) chart.Bars {
	var bars chart.Bars
	for _, a := range answers {
		for _, row := range a.Rows {
			b := bar(row, a.Rows[0])
			b.Label, b.Group = answerName(a, row), joinParts(a.Condition, r.input(a.Table()))
			bars = append(bars, b)
		}
	}
	return bars
}

// answerCharts draws a chart for each question.
func (r *Report) answerCharts() []doc.Block {
	var blocks []doc.Block
	for _, answers := range r.results.Answers() {
		first := answers[0]
		blocks = append(blocks, doc.Heading{Level: 3, Text: chartHeading(first)}, doc.Gallery{{
			Name: first.Text, Title: first.Text, Source: hardware(first.Table().Run.Machine), Chart: r.answerBars(answers),
			Caption: throughputCaption + ratiosTo("the first of each group"),
		}})
		if columns := r.lessonsOf(first.Axis()).Evidence(); columns != nil {
			lecture := doc.Paragraph(doc.Textf("`bench explain %s` tells what these figures mean.", first.Axis()))
			blocks = append(blocks, doc.Details{Summary: "The evidence", Blocks: append(r.evidenceTable(answers, columns), lecture)})
		}
	}
	if blocks == nil {
		return nil
	}
	return append([]doc.Block{doc.Heading{Level: 2, Text: "The answers in charts"}}, blocks...)
}
