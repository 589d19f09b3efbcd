package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Sweep is two or more tables that differ in one setting, in the order of its values.
type Sweep struct {
	Flag  string
	Steps []*Table
}

// Sweeps finds the sweeps among the task's cases.
func (t *Task) Sweeps() []*Sweep {
	var sweeps []*Sweep
	for _, flag := range allFlags {
		for i, first := range t.Tables {
			alike := func(t *Table) bool { return t.alike(first, flag) }
			if slices.ContainsFunc(t.Tables[:i], alike) {
				continue
			}
			if s := newSweep(flag, items.Filter(t.Tables, alike)); len(s.Series()) > 0 {
				sweeps = append(sweeps, s)
			}
		}
	}
	return sweeps
}

func newSweep(flag string, tables []*Table) *Sweep {
	place := func(t *Table) float64 {
		if v, known := t.Value(flag); known {
			return v
		}
		return math.Inf(1) // where "no cap" belongs
	}
	// Any other default has no place among the values, so it is only a step if one is needed.
	if known := items.Filter(tables, func(t *Table) bool { return !math.IsInf(place(t), 1) }); len(known) > 1 && flag != MemoryFlag {
		tables = known
	}
	slices.SortStableFunc(tables, func(a, b *Table) int { return cmp.Compare(place(a), place(b)) })
	return &Sweep{flag, slices.CompactFunc(tables, func(a, b *Table) bool { return place(a) == place(b) })}
}

// Series is one contender's row in each of several tables, or nil where it has none.
type Series []*Row

// Present leaves out the gaps.
func (s Series) Present() []*Row { return items.Filter(s, func(r *Row) bool { return r != nil }) }

// Finished returns the rows that have a time.
func (s Series) Finished() []*Row { return items.Filter(s.Present(), (*Row).Finished) }

// Of returns a contender's row in each step in which it was tried on the whole input.
func (s *Sweep) Of(name string) Series {
	return items.Map(s.Steps, func(step *Table) *Row {
		if r := step.Row(name); r != nil && r.Slice == nil && (r.Finished() || r.Failed()) {
			return r
		}
		return nil
	})
}

// Series returns the contenders that took part in two steps or more, in the last step's order.
func (s *Sweep) Series() []Series {
	var all []Series
	seen := map[string]bool{}
	for _, step := range slices.Backward(s.Steps) {
		for _, r := range step.Rows {
			if series := s.Of(r.Name); !seen[r.Name] && !r.Repeat() && len(series.Present()) > 1 {
				all = append(all, series)
			}
			seen[r.Name] = true
		}
	}
	return all
}

// Lead is a stretch of steps in which no contender is faster than its winner.
type Lead struct {
	Winner   *Row // its row in the first of them
	From, To int  // To is not included
}

// Leads tells who wins where, among those with a verdict in every step. A winner keeps
// its place until another is faster, so noise among equals is not reported as a change.
func (s *Sweep) Leads() []Lead {
	rivals := items.Filter(s.Series(), func(series Series) bool {
		return !slices.ContainsFunc(series, func(r *Row) bool { return r == nil || r.Kind == record.Ceiling || !r.Judged() && !r.Failed() })
	})
	if len(rivals) < 2 {
		return nil
	}
	winners := make([][]*Row, len(s.Steps))
	for i := range s.Steps {
		winners[i] = unbeaten(Series(items.Map(rivals, func(series Series) *Row { return series[i] })).Finished())
	}
	var leads []Lead
	for from := 0; from < len(s.Steps); {
		longest := Lead{From: from, To: from}
		for _, candidate := range winners[from] {
			to := from
			for to < len(s.Steps) && slices.Contains(winners[to], s.Steps[to].Row(candidate.Name)) {
				to++
			}
			if to > longest.To || to == longest.To && candidate.IsDefault() {
				longest = Lead{candidate, from, to}
			}
		}
		if longest.Winner != nil {
			leads = append(leads, longest)
		}
		from = max(longest.To, from+1)
	}
	return leads
}

// Exponent returns k where value grows as size^k between the two largest sizes that
// were finished. Smaller ones say more about the time to start than about the growth.
func (s Series) Exponent(value func(*Row) float64) (k float64, ok bool) {
	rows := s.Finished()
	if len(rows) < 2 {
		return 0, false
	}
	small, large := rows[len(rows)-2], rows[len(rows)-1]
	if value(small) == 0 || value(large) == 0 || large.Work() <= small.Work() {
		return 0, false
	}
	return math.Log(value(large)/value(small)) / math.Log(large.Work()/small.Work()), true
}
