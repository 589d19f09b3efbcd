package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/harness/record"
)

// sweep is two or more tables that differ in one setting, in the order of its values.
type sweep struct {
	flag  string
	steps []*table
}

func findSweeps(tables []*table) []*sweep {
	var sweeps []*sweep
	for _, flag := range allFlags {
		for i, first := range tables {
			alike := func(t *table) bool { return t.alike(first, flag) }
			if slices.ContainsFunc(tables[:i], alike) {
				continue
			}
			if s := newSweep(flag, filter(tables, alike)); len(s.steps) > 1 && len(s.contenders()) > 0 {
				sweeps = append(sweeps, s)
			}
		}
	}
	return sweeps
}

func newSweep(flag string, tables []*table) *sweep {
	place := func(t *table) float64 {
		if v, known := t.value(flag); known {
			return v
		}
		return math.Inf(1) // where "no cap" belongs
	}
	// Any other default has no place among the values, so it is only a step if one is needed.
	if known := filter(tables, func(t *table) bool { return !math.IsInf(place(t), 1) }); len(known) > 1 && flag != memoryFlag {
		tables = known
	}
	slices.SortStableFunc(tables, func(a, b *table) int { return cmp.Compare(place(a), place(b)) })
	return &sweep{flag, slices.CompactFunc(tables, func(a, b *table) bool { return place(a) == place(b) })}
}

// track is one contender's row in each step, or nil where it was not tried on the whole input.
type track []*row

func (s *sweep) track(name string) track {
	rows := make(track, len(s.steps))
	for i, step := range s.steps {
		if r := step.row(name); r != nil && r.Slice == nil && r.Outcome != record.Pending && r.Outcome != record.Unavailable {
			rows[i] = r
		}
	}
	return rows
}

func (t track) entered() []*row  { return filter(t, func(r *row) bool { return r != nil }) }
func (t track) finished() []*row { return filter(t.entered(), (*row).finished) }

// contenders returns the tracks of those that took part in two steps or more, in the last step's order.
func (s *sweep) contenders() []track {
	var tracks []track
	seen := map[string]bool{}
	for _, step := range slices.Backward(s.steps) {
		for _, r := range step.rows {
			if t := s.track(r.Name); !seen[r.Name] && r.Kind != record.Twin && len(t.entered()) > 1 {
				tracks = append(tracks, t)
			}
			seen[r.Name] = true
		}
	}
	return tracks
}

// reign is a stretch of steps that one contender wins or ties for first.
type reign struct {
	winner   *row // its row in the first of them
	from, to int  // to is not included
}

// reigns tells who wins where, among those that took part in every step. A winner keeps
// its place until it is clearly beaten, so noise among equals is not reported as a change.
func (s *sweep) reigns() []reign {
	inEvery := func(r *row) bool { return !slices.Contains(s.track(r.Name), nil) }
	rivals := filter(s.steps[0].rows, func(r *row) bool { return (r.ours() || r.foreign()) && inEvery(r) })
	if len(rivals) < 2 {
		return nil
	}
	winners := make([][]*row, len(s.steps))
	for i, step := range s.steps {
		if rows := filter(step.ranked, inEvery); len(rows) > 0 {
			winners[i] = leaders(rows)
		}
	}
	var reigns []reign
	for from := 0; from < len(s.steps); {
		longest := reign{from: from, to: from}
		for _, candidate := range winners[from] {
			to := from
			for to < len(s.steps) && slices.Contains(winners[to], s.steps[to].row(candidate.Name)) {
				to++
			}
			if to > longest.to || to == longest.to && candidate.isDefault() {
				longest = reign{candidate, from, to}
			}
		}
		if longest.winner != nil {
			reigns = append(reigns, longest)
		}
		from = max(longest.to, from+1)
	}
	return reigns
}

// exponent returns k where value grows as size^k between the two largest sizes that
// were finished. Smaller ones say more about the time to start than about the growth.
func (t track) exponent(value func(*row) float64) (k float64, ok bool) {
	rows := t.finished()
	if len(rows) < 2 {
		return 0, false
	}
	small, large := rows[len(rows)-2], rows[len(rows)-1]
	if value(small) == 0 || value(large) == 0 || large.work() <= small.work() {
		return 0, false
	}
	return math.Log(value(large)/value(small)) / math.Log(large.work()/small.work()), true
}
