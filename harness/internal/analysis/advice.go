package analysis

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// leastSaving is the least memory for which advice leaves the default. Below it, the Go runtime decides what is half.
const leastSaving = 16e6

// Limits narrow the advice. The zero value asks for the best.
type Limits struct {
	// Case names the kind of input, such as "postgres-key". Empty means the task's first.
	Case string
	// MaxMemory is the largest resident size allowed.
	MaxMemory int64
	Workers   int
	// Cache is "hot" or "cold". Empty means as in the task's first case.
	Cache string
}

// Advice is the strategy to use on one input.
type Advice struct {
	Choice *Row
	// RunnerUp is the fastest other strategy within the limits, or nil.
	RunnerUp *Row
	// SavesOver is the row that is no faster than the choice and needs over twice its memory, if that settled it.
	SavesOver *Row
}

// Advise returns the advice for a task, or nil if the run cannot give any.
func (t *Task) Advise(l Limits) *Advice {
	fitting := items.Filter(t.Candidates(l), func(r *Row) bool {
		return l.MaxMemory == 0 || 0 < r.Resident() && r.Resident() <= float64(l.MaxMemory)
	})
	if l.MaxMemory == 0 { // A cap that nobody asked for is a handicap.
		fitting = items.Prefer(fitting, func(r *Row) bool { return r.Table.AtDefault(MemoryFlag) })
	}
	if len(fitting) == 0 {
		return nil
	}
	first := fitting[0].Table
	fitting = items.Filter(fitting, func(r *Row) bool { return r.Table.alike(first, append([]string{SizeFlag}, tuningFlags...)...) })
	largest := slices.Max(items.Map(fitting, func(r *Row) int64 { return r.Table.Params.Size }))
	return t.choose(items.Filter(fitting, func(r *Row) bool { return r.Table.Params.Size == largest }))
}

// choose picks from rows on one input. Wherever times do not decide, it takes the row
// nearest to the default and not the lowest median, which would change from run to run.
func (t *Task) choose(rows []*Row) *Advice {
	slices.SortStableFunc(rows, fasterFirst)
	judged := items.Filter(rows, func(r *Row) bool { return r.Judged() || r.IsDefault() })
	if len(judged) == 0 {
		return nil
	}
	a := &Advice{Choice: slices.MinFunc(judged, nearestToDefault)}
	// A smaller gap can be real in one run and gone in the next, as the state of a shared machine drifts.
	clearlyFaster := func(r *Row) bool { return a.Choice.slowerThan(r) && r.SpeedOver(a.Choice) > stats.TieGap }
	for slices.ContainsFunc(judged, clearlyFaster) {
		a.Choice = slices.MinFunc(unbeaten(items.Filter(judged, clearlyFaster)), nearestToDefault)
	}
	smaller := items.Filter(unbeaten(judged), func(r *Row) bool {
		saving := a.Choice.Memory() - r.Memory()
		asFast := r.Against(a.Choice) == stats.Tie || a.Choice.Judged() && r.SpeedOver(a.Choice) > 1
		return asFast && r.Memory() > 0 && saving > max(r.Memory(), leastSaving) && !t.losesElsewhere(r)
	})
	if len(smaller) > 0 {
		a.Choice, a.SavesOver = slices.MinFunc(smaller, nearestToDefault), a.Choice
	}
	a.RunnerUp = items.Find(rows, func(r *Row) bool { return r.Name != a.Choice.Name })
	return a
}

func nearestToDefault(a, b *Row) int {
	distance := func(r *Row) int { return len(ChangedChoices(r.Table.Task.Best, r.Name)) }
	return cmp.Or(distance(a)-distance(b), len(a.Table.tuned())-len(b.Table.tuned()),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.Table.Label(), b.Table.Label()))
}

// losesElsewhere reports whether a strategy fails, or is slower than the default, in another case with the same kind of input.
func (t *Task) losesElsewhere(r *Row) bool {
	return slices.ContainsFunc(t.Tables, func(other *Table) bool {
		standard, there := other.Default(), other.Row(r.Name)
		return other.Name == r.Table.Name && standard != nil && standard.Whole() && there != nil &&
			(there.Failed() || there.Whole() && there.slowerThan(standard))
	})
}

// Candidates returns the strategies that advice may choose from, before the memory limit:
// to fit on a small input says nothing when the same run shows a larger one.
func (t *Task) Candidates(l Limits) []*Row {
	verified := func(table *Table) []*Row {
		return items.Filter(table.Ranked, func(r *Row) bool { return r.Ours() && !t.everWrong(r.Name) })
	}
	tables := items.Filter(t.Matching(l), func(table *Table) bool { return len(verified(table)) > 0 })
	tables = items.Prefer(tables, func(table *Table) bool { return !table.Side }) // Side cases time a few strategies only.
	var rows []*Row
	for _, table := range tables {
		if !slices.ContainsFunc(tables, table.supersededBy) {
			rows = append(rows, verified(table)...)
		}
	}
	return rows
}

// supersededBy reports whether other is better evidence on the same kind of input: it has later code, or a larger size.
func (t *Table) supersededBy(other *Table) bool {
	return t.Name == other.Name && t.Commit() != other.Commit() && other.Run.Date.After(t.Run.Date) ||
		other.alike(t, SizeFlag) && other.Params.Size > t.Params.Size
}

// Matching returns the tables that were measured under the conditions asked for.
// A corner counts only if it is asked for by a name that no usual case has.
func (t *Task) Matching(l Limits) []*Table {
	tables := t.Tables
	if named := func(t *Table) bool { return t.Name == l.Case }; l.Case != "" {
		if tables = items.Filter(t.Tables, named); len(tables) == 0 {
			tables = items.Filter(t.Corners, named)
		}
	}
	return items.Filter(tables, func(table *Table) bool {
		workers, _ := table.Value(WorkersFlag)
		return table.Setting(CacheFlag) == cmp.Or(l.Cache, tables[0].Setting(CacheFlag)) && (l.Workers == 0 || int(workers) == l.Workers)
	})
}

// everWrong reports whether a strategy, or its twin, gave a wrong answer in any case or corner.
func (t *Task) everWrong(name string) bool {
	return slices.ContainsFunc(t.all(), func(t *Table) bool {
		return slices.ContainsFunc(t.Rows, func(r *Row) bool {
			return r.Outcome == record.Wrong && (cmp.Or(r.TwinOf, r.Name) == name || r == t.Row(name))
		})
	})
}

// AdviseEach returns the advice for each kind of input but those of side cases, the headline first.
func (t *Task) AdviseEach(l Limits) []*Advice {
	var all []*Advice
	main := items.Prefer(t.Tables, func(t *Table) bool { return !t.Side })
	for _, kind := range items.Group(main, func(t *Table) string { return t.Name }) {
		l.Case = kind[0].Name
		if a := t.Advise(l); a != nil {
			all = append(all, a)
		}
	}
	return all
}

// Exceptions returns the choices for those other kinds of input on which this one fails or is not the advice.
func (t *Task) Exceptions(l Limits, choice *Row) []*Row {
	if l.Case != "" {
		return nil
	}
	return items.Filter(items.Map(t.AdviseEach(l), func(a *Advice) *Row { return a.Choice }), func(r *Row) bool {
		there := r.Table.Row(choice.Name)
		return there != nil && there != r && (there.Failed() || there.Whole())
	})
}
