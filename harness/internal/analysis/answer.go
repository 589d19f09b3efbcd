package analysis

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Answer is what one case says to a question.
type Answer struct {
	record.Question
	// Rows holds two or more contenders, by their median time.
	Rows []*Row
}

// Answers returns the answers to each question, one for each of its conditions.
func (r *Results) Answers() [][]Answer {
	var all []Answer
	for _, task := range r.Tasks {
		for _, t := range task.Tables {
			all = append(all, t.answers()...)
		}
	}
	conditions := items.Group(all, func(a Answer) string { return a.Text + "\n" + a.Condition })
	best := items.Map(conditions, func(same []Answer) Answer {
		return slices.MaxFunc(same, func(a, b Answer) int {
			s, t := a.Table(), b.Table()
			return cmp.Or(len(a.Rows)-len(b.Rows), len(t.tuned())-len(s.tuned()), s.Run.Date.Compare(t.Run.Date), cmp.Compare(s.Params.Size, t.Params.Size))
		})
	})
	return items.Group(best, func(a Answer) string { return a.Text })
}

func (t *Table) answers() []Answer {
	var answers []Answer
	for _, q := range t.Questions {
		asked := items.Map(q.Strategies, t.Row)
		answers = append(answers, Answer{q, items.Filter(t.Ranked, func(r *Row) bool { return slices.Contains(asked, r) })})
	}
	if t.Task.Best == "" {
		answers = append(answers, Answer{record.Question{Text: "Which command is the fastest?", Condition: t.Params.String()}, t.Ranked})
	}
	return items.Filter(answers, func(a Answer) bool { return len(a.Rows) > 1 })
}

// Table is the case that gave the answer.
func (a Answer) Table() *Table { return a.Rows[0].Table }

// Leaders returns the rows that no other is faster than, and whether they are known to tie. One alone is the fastest.
func (a Answer) Leaders() (leaders []*Row, known bool) {
	leaders = unbeaten(a.Rows)
	return leaders, AllTie(leaders)
}

// AllTie reports whether every two of the rows tie.
func AllTie(rows []*Row) bool {
	for i, r := range rows {
		if slices.ContainsFunc(rows[:i], func(other *Row) bool { return r.Against(other) != stats.Tie }) {
			return false
		}
	}
	return true
}
