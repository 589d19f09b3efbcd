package analysis

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/internal/stats"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Status is what a run says of a lesson's claim.
type Status string

// The statuses.
const (
	Holds       Status = "holds here"
	Refuted     Status = "not here"
	TooClose    Status = "too close to call"
	NotKnown    Status = "not known"
	NotMeasured Status = "not measured"
)

// The ratios that claims of growth are tested against: of time per row, and of memory.
const (
	steeperTime = 1.25
	moreMemory  = 1.5
)

// Finding is a claim's status, with the one or two rows that settled it.
type Finding struct {
	Status Status
	Rows   []*Row
}

// ifLess is the status of a claim that one thing is less than another.
func ifLess(v stats.Verdict) Status {
	return [...]Status{stats.Unknown: NotKnown, stats.Less: Holds, stats.Tie: TooClose, stats.More: Refuted}[v]
}

func holdsIf(condition bool) Status {
	if condition {
		return Holds
	}
	return Refuted
}

// Check tests a claim on the first of the task's tables that has enough samples to settle it.
func (t *Task) Check(c lesson.Claim) Finding {
	var findings []Finding
	subject := parseSide(c.Subject, c.With)
	switch {
	case c.Relation.Compares():
		for _, pair := range t.pairs(subject, parseSide(c.Other, c.With)) {
			findings = append(findings, Finding{checkPair(c, pair[0], pair[1]), pair})
		}
	case c.Relation == lesson.Finishes || c.Relation == lesson.OverMemory:
		for _, r := range items.Filter(t.rowsOf(subject), func(r *Row) bool { return r.Whole() || r.HitLimit() }) {
			holds := c.Relation == lesson.Finishes && r.Finished() || c.Relation == lesson.OverMemory && r.Outcome == record.OverMemory
			findings = append(findings, Finding{holdsIf(holds), []*Row{r}})
		}
	default:
		for _, r := range t.rowsOf(subject) {
			sizes := newSweep(SizeFlag, items.Filter(t.Tables, func(other *Table) bool { return other.alike(r.Table, SizeFlag) }))
			if rows := sizes.Of(r.Name).Finished(); len(rows) > 1 {
				findings = append(findings, checkGrowth(c, rows))
			}
		}
	}
	findings = items.Filter(findings, func(f Finding) bool { return f.Status != NotMeasured })
	findings = items.Prefer(findings, func(f Finding) bool {
		return !slices.ContainsFunc(f.Rows, func(r *Row) bool { return r.Finished() && len(r.Time) < stats.MinSamples })
	})
	return append(findings, Finding{Status: NotMeasured})[0]
}

func checkPair(c lesson.Claim, a, b *Row) Status {
	if !a.Finished() || !b.Finished() {
		return checkAgainstFailure(c, a, b)
	}
	x, y, floor := a.Measure(c.Measure), b.Measure(c.Measure), 0.0
	if c.Measure == lesson.Time {
		floor = noiseFloor(a, b)
	}
	if !a.Whole() || !b.Whole() {
		if c.Measure != lesson.Time {
			return NotMeasured
		}
		x, y = x.Times(1/a.Work()), y.Times(1/b.Work())
	}
	switch c.Relation {
	case lesson.Less:
		return ifLess(stats.Compare(x.Times(c.Factor), y, floor))
	case lesson.Near:
		if x.Median() < y.Median() {
			x, y = y, x
		}
		if v := stats.Compare(x, y.Times(c.Factor), floor); v != stats.Tie || x.Median() > y.Median()*c.Factor {
			return ifLess(v)
		}
	default:
		if v := stats.Compare(y, x, floor); v != stats.Tie {
			return ifLess(v)
		}
	}
	return Holds // "Within" and "no faster" claim no more than a tie.
}

// checkAgainstFailure settles a claim of time by a timeout, and one of memory by a broken cap.
func checkAgainstFailure(c lesson.Claim, a, b *Row) Status {
	failure, known := map[lesson.Measure]record.Outcome{lesson.Time: record.TimedOut, lesson.Memory: record.OverMemory}[c.Measure]
	aLess, bLess := a.Whole() && b.Outcome == failure, b.Whole() && a.Outcome == failure
	if !known || !aLess && !bLess || c.Factor != 1 {
		return NotMeasured
	}
	return holdsIf(aLess == (c.Relation == lesson.Less))
}

// checkGrowth compares the largest size with the smaller one that did best, since the time to start flatters growth.
func checkGrowth(c lesson.Claim, rows []*Row) Finding {
	cost, allowed := func(r *Row) stats.Sample { return r.Measure(c.Measure) }, moreMemory
	if c.Measure == lesson.Time {
		cost, allowed = func(r *Row) stats.Sample { return r.Time.Times(1 / r.Work()) }, steeperTime
	}
	large := rows[len(rows)-1]
	small := slices.MinFunc(rows[:len(rows)-1], func(a, b *Row) int { return cmp.Compare(cost(a).Median(), cost(b).Median()) })
	less, more := cost(large), cost(small).Times(allowed)
	if c.Relation == lesson.Growing || c.Relation == lesson.Superlinear {
		less, more = more, less
	}
	return Finding{ifLess(stats.Compare(less, more, 0)), []*Row{small, large}}
}
