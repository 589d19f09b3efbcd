package analysis

import (
	"cmp"
	"slices"
	"strings"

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

// Answers returns the answers to each question, one for each of its conditions. Questions with more conditions come first.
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
	questions := items.Group(best, func(a Answer) string { return a.Text })
	slices.SortStableFunc(questions, func(a, b []Answer) int { return len(b) - len(a) })
	return questions
}

func (t *Table) answers() []Answer {
	answers := items.Map(t.Questions, t.answer)
	if t.Task.Best == "" {
		answers = append(answers, Answer{record.Question{Text: "Which command is the fastest?", Condition: t.Params.String()}, t.Ranked})
	}
	return items.Filter(answers, Answer.compares)
}

// Table is the case that gave the answer.
func (a Answer) Table() *Table { return a.Rows[0].Table }

// Name is a row's name as the question has it. The row's own differs where an alias, such as the default, ran that code.
func (a Answer) Name(r *Row) string {
	if i := slices.IndexFunc(a.Strategies, func(name string) bool { return r.Table.Row(name) == r }); i >= 0 {
		return a.Strategies[i]
	}
	return r.Name
}

// Axis names an axis on which the answer's strategies differ. It is "" for commands.
func (a Answer) Axis() string {
	changed := ChangedChoices(a.Name(a.Rows[0]), a.Name(a.Rows[1]))
	if !a.Rows[0].Ours() || len(changed) == 0 {
		return ""
	}
	axis, _, _ := strings.Cut(changed[0], "=")
	return axis
}

// ByBlockSize puts an answer's question to the cases like its own that set a block size, from the largest blocks down.
func (t *Task) ByBlockSize(a Answer) []Answer {
	tables := items.Filter(t.Tables, func(other *Table) bool {
		return other != a.Table() && other.Params.BlockSize > 0 && other.alike(a.Table(), SizeFlag, BlockSizeFlag)
	})
	slices.SortStableFunc(tables, func(a, b *Table) int { return cmp.Compare(b.Params.BlockSize, a.Params.BlockSize) })
	return items.Filter(items.Map(tables, func(table *Table) Answer {
		a.Condition = table.Setting(BlockSizeFlag) + " blocks"
		return table.answer(a.Question)
	}), Answer.compares)
}

func (t *Table) answer(q record.Question) Answer {
	asked := items.Map(q.Strategies, t.Row)
	return Answer{q, items.Filter(t.Ranked, func(r *Row) bool { return slices.Contains(asked, r) })}
}

func (a Answer) compares() bool { return len(a.Rows) > 1 }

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
