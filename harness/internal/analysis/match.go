package analysis

import (
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Matched is one case in each of several results, or nil where they lack it.
type Matched []*Table

// Match lines up the cases of several results: those with the same settings, then
// those that differ only in size, so that runs at two scales can be told why they differ.
func Match(all ...*Results) []Matched {
	var cases []Matched
	for i, r := range all {
		left := r.Tables()
		for _, label := range []func(*Table) string{(*Table).Title, func(t *Table) string { return t.Task.Name + " " + t.LabelWithout(SizeFlag) }} {
			for _, m := range cases {
				j := slices.IndexFunc(left, func(t *Table) bool { return label(t) == label(m.First()) })
				if m[i] == nil && j >= 0 {
					m[i] = left[j]
					left = slices.Delete(left, j, j+1)
				}
			}
		}
		for _, t := range left {
			m := make(Matched, len(all))
			m[i] = t
			cases = append(cases, m)
		}
	}
	return cases
}

// Present leaves out the gaps.
func (m Matched) Present() []*Table { return items.Filter(m, func(t *Table) bool { return t != nil }) }

// First is the first table that is present.
func (m Matched) First() *Table { return m.Present()[0] }

// Series returns each contender's rows.
func (m Matched) Series() []Series {
	var all []Series
	seen := map[string]bool{}
	for _, t := range m.Present() {
		for _, r := range t.Rows {
			if seen[r.Name] || r.Kind == record.Base {
				continue
			}
			seen[r.Name] = true
			all = append(all, items.Map(m, func(t *Table) *Row {
				if t == nil {
					return nil
				}
				return t.Row(r.Name)
			}))
		}
	}
	return all
}

// SameSize reports whether two rows' times can be compared. Another seed moves a fixture's size a little.
func SameSize(a, b *Row) bool {
	tolerance := 0.01
	if asked := a.Table.Params.Size; asked != 0 && asked == b.Table.Params.Size {
		tolerance = 0.1
	}
	return math.Abs(a.Work()/b.Work()-1) < tolerance
}
