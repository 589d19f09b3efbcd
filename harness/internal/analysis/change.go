package analysis

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Change is one contender before and after. Either row may be nil.
type Change struct {
	Old, New *Row
	// Change holds the ratio of the times, if they are [Change.Comparable]. Only pairs give an interval.
	stats.Change
	// Drift is how much longer the unchanged rows took in the new run. It is at least 1.
	Drift float64
	// Verdict says how the new time stands to the old, allowing for the drift.
	Verdict stats.Verdict
}

// Pairs returns the changes from the base build, in a run with --against.
func (r *Results) Pairs() []Change {
	var changes []Change
	for _, t := range r.Tables() {
		for _, base := range t.Rows {
			if head := t.Row(base.BaseOf); base.Kind == record.Base && head != nil {
				changes = append(changes, Change{Old: base, New: head, Drift: 1})
			}
		}
	}
	inOrder := func(r *Row) []float64 {
		return items.Map(r.Samples, func(s record.Sample) float64 { return s.Wall.Seconds() })
	}
	comparisons := len(items.Filter(changes, Change.Comparable))
	for i, c := range changes {
		if !c.Comparable() {
			continue
		}
		switch c.Change = stats.Pairs(inOrder(c.Old), inOrder(c.New), comparisons); {
		case c.Lo == 0:
			c.Verdict = c.New.Against(c.Old)
		case c.Lo > 1:
			c.Verdict = stats.More
		case c.Hi < 1:
			c.Verdict = stats.Less
		case c.Hi <= stats.TieGap && c.Lo >= 1/stats.TieGap:
			c.Verdict = stats.Tie
		}
		changes[i] = c
	}
	return changes
}

// CompareRuns compares two separate runs, and returns the changes of each of their matched cases.
func CompareRuns(cases []Matched) [][]Change {
	all := items.Map(cases, func(m Matched) []Change {
		return items.Map(m.Series(), func(s Series) Change { return Change{Old: s[0], New: s[1]} })
	})
	overall := drift(slices.Concat(all...))
	for _, changes := range all {
		shared := max(1, cmp.Or(drift(changes), overall))
		for i, c := range changes {
			if !c.Comparable() {
				continue
			}
			c.Ratio, c.Drift = c.Old.SpeedOver(c.New), 1
			c.Verdict = c.New.Against(c.Old)
			if c.Verdict == stats.More && !c.unchanged() {
				c.Drift = shared
				if c.Verdict = stats.Compare(c.New.Time, c.Old.Time.Times(shared), noiseFloor(c.Old, c.New)); c.Verdict == stats.Less {
					c.Verdict = stats.Unknown
				}
			}
			changes[i] = c
		}
	}
	return all
}

// drift is the median ratio of new to old times among the unchanged rows, or 0 if there are none.
// Of two middle values it takes the greater, since a false alarm costs more than a missed one.
func drift(changes []Change) float64 {
	ratios := stats.Of(items.Filter(changes, Change.unchanged), func(c Change) float64 { return c.Old.SpeedOver(c.New) })
	if len(ratios) == 0 {
		return 0
	}
	return ratios[len(ratios)/2]
}

// unchanged reports whether only the machine can have moved its time.
func (c Change) unchanged() bool {
	return c.Comparable() && (c.New.Kind == record.Ceiling || c.New.Kind == record.Peer) && c.Old.Version == c.New.Version
}

// Row is the new row, or failing that the old one.
func (c Change) Row() *Row { return cmp.Or(c.New, c.Old) }

// Comparable reports whether both finished on inputs of one size.
func (c Change) Comparable() bool {
	return c.Old != nil && c.New != nil && c.Old.Finished() && c.New.Finished() && SameSize(c.Old, c.New)
}

// Regression is a way of getting worse.
type Regression int

// The regressions.
const (
	NoRegression Regression = iota
	TurnedFaulty
	Missing
	OtherSize
	OtherAnswer
	Slower
)

// Regression says how the result got worse. A slowdown counts above limit, a fraction.
func (c Change) Regression(limit float64) Regression {
	turnedFaulty := c.New != nil && c.New.Faulty() && (c.Old == nil || c.Old.Outcome != c.New.Outcome)
	switch {
	// A twin's time only repeats its strategy's, but a fault may show in one run of many.
	case turnedFaulty && (c.New.UnderTest() || c.New.Kind == record.Twin):
		return TurnedFaulty
	case !c.Row().UnderTest() || c.Old == nil || !c.Old.Finished():
		return NoRegression
	case c.New == nil || !c.New.Finished():
		return Missing
	case !c.Comparable():
		return OtherSize
	// On the user's own input, all the contenders of a run can go wrong together.
	case c.Old.input() == c.New.input() && c.Old.Answer != "" && c.New.Answer != "" && c.Old.Answer != c.New.Answer:
		return OtherAnswer
	case c.Verdict == stats.More && c.Ratio/c.Drift > 1+limit:
		return Slower
	default:
		return NoRegression
	}
}
