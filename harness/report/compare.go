package report

import (
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// Comparison is what changed from one run to another.
type Comparison struct {
	old, new *Report
	cases    []matched
}

// matched is one case in each of several reports; nil where a report lacks it.
type matched []*table

// change is one contender in the old and the new run. Either may be nil.
type change struct{ old, new *row }

// Compare matches the results of two reports.
func Compare(before, after *Report) *Comparison {
	return &Comparison{before, after, match([]*Report{before, after})}
}

// match lines up the cases of several reports: those with the same settings, then
// those that differ only in size, so that runs at two scales can be told why they differ.
func match(reports []*Report) []matched {
	var cases []matched
	for i, r := range reports {
		left := r.tables()
		for _, same := range []func(a, b *table) bool{
			func(a, b *table) bool { return a.Label() == b.Label() },
			func(a, b *table) bool { return labelBut(a, sizeFlag) == labelBut(b, sizeFlag) },
		} {
			for _, m := range cases {
				j := slices.IndexFunc(left, func(t *table) bool { return t.task.Name == m.first().task.Name && same(t, m.first()) })
				if m[i] == nil && j >= 0 {
					m[i] = left[j]
					left = slices.Delete(left, j, j+1)
				}
			}
		}
		for _, t := range left {
			m := make(matched, len(reports))
			m[i] = t
			cases = append(cases, m)
		}
	}
	return cases
}

func (m matched) first() *table { return find(m, func(t *table) bool { return t != nil }) }

// contenders returns each contender's row in every report, or nil where it has none.
func (m matched) contenders() []track {
	var tracks []track
	places := map[string]int{}
	for i, t := range m {
		if t == nil {
			continue
		}
		for _, r := range t.rows {
			if _, seen := places[r.Name]; !seen {
				places[r.Name] = len(tracks)
				tracks = append(tracks, make(track, len(m)))
			}
			tracks[places[r.Name]][i] = r
		}
	}
	return tracks
}

func (m matched) changes() []change {
	var items []change
	for _, t := range m.contenders() {
		items = append(items, change{t[0], t[1]})
	}
	return items
}

// sameSize reports whether two rows' times can be compared. Another seed moves a fixture's size a little.
func sameSize(a, b *row) bool {
	tolerance := 0.01
	if asked := a.table.Params.Size; asked != 0 && asked == b.table.Params.Size {
		tolerance = 0.1
	}
	return math.Abs(a.work()/b.work()-1) < tolerance
}

func (c change) either() *row { return track{c.old, c.new}.entered()[0] }

func (c change) bothFinished() bool {
	return c.old != nil && c.new != nil && c.old.finished() && c.new.finished()
}

func (c change) comparable() bool { return c.bothFinished() && sameSize(c.old, c.new) }

// delta is benchstat's column: the change in percent, or ~ if it is not significant.
func (c change) delta(m lesson.Measure) string {
	before, after := c.old.measure(m), c.new.measure(m)
	return test(before, after).FormatDelta(before.median(), after.median())
}
