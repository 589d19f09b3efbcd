package report

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// verdict is what a run says of a lesson's claim.
type verdict string

const (
	holds       verdict = "holds here"
	refuted     verdict = "not here"
	tooClose    verdict = "too close to call"
	notMeasured verdict = "not measured"
)

// The ratios that claims of growth are tested against: of time per row, and of memory.
const (
	steeperTime = 1.25
	moreMemory  = 1.5
)

// finding is a verdict with the figures behind it.
type finding struct {
	verdict verdict
	figures doc.Text
}

// ifLess gives the verdict on a claim that one thing is less than another, from what judge says of them.
func ifLess(order int) verdict { return [...]verdict{holds, tooClose, refuted}[1+order] }

// check tests a claim on the first of the task's tables that can settle it.
func (t *task) check(c lesson.Claim) finding {
	subject := t.parseSide(c.Subject, c.With)
	switch {
	case c.Relation.Compares():
		for _, pair := range t.pairs(subject, t.parseSide(c.Other, c.With)) {
			if f, ok := checkPair(c, pair[0], pair[1]); ok {
				return f
			}
		}
	case c.Relation == lesson.Finishes || c.Relation == lesson.OverMemory:
		if r := find(t.matching(subject), func(r *row) bool { return r.whole() || r.outgrown() }); r != nil {
			return checkOutcome(c, r)
		}
	default:
		for _, r := range t.matching(subject) {
			s := find(t.sweeps, func(s *sweep) bool { return s.flag == sizeFlag && slices.Contains(s.steps, r.table) })
			if s != nil && len(s.track(r.Name).finished()) > 1 {
				return checkGrowth(c, s.track(r.Name).finished())
			}
		}
	}
	return finding{verdict: notMeasured}
}

func checkOutcome(c lesson.Claim, r *row) finding {
	f := finding{refuted, doc.Textf("%s on %s", doc.Join(" in ", doc.Plain(r.timeText().Bare()), r.peakText()), r.table.Label())}
	if c.Relation == lesson.Finishes && r.finished() || c.Relation == lesson.OverMemory && r.Outcome == record.OverMemory {
		f.verdict = holds
	}
	return f
}

// checkPair compares two rows, if their outcomes allow it.
func checkPair(c lesson.Claim, a, b *row) (f finding, ok bool) {
	if !a.finished() || !b.finished() {
		return checkAgainstFailure(c, a, b)
	}
	format, noise := measureOf(c.Measure).format, 1.0
	if c.Measure == lesson.Time {
		noise = max(a.table.noise, b.table.noise)
	}
	x, y := a.measure(c.Measure), b.measure(c.Measure)
	f.figures = contrast(a, b, format(x.median()), format(y.median()))
	if !a.whole() || !b.whole() {
		if c.Measure != lesson.Time {
			return f, false
		}
		x, y = x.times(1/a.work()), y.times(1/b.work())
		f.figures = contrast(a, b, a.table.formatRate(a.rate()), b.table.formatRate(b.rate())) + ", from a slice"
	}
	switch c.Relation {
	case lesson.Less:
		f.verdict = ifLess(judge(x.times(c.Factor), y, noise))
	case lesson.Near:
		f.verdict = ifLess(max(judge(x, y.times(c.Factor), noise), judge(y, x.times(c.Factor), noise)))
	default:
		if f.verdict = ifLess(judge(y, x, noise)); f.verdict == tooClose && testable(x, y) {
			f.verdict = holds // a tie is what "no faster" claims
		}
	}
	return f, true
}

// contrast sets two rows' figures side by side, each with the settings that the other lacks.
func contrast(a, b *row, ofA, ofB string) doc.Text {
	differing := filter(allFlags, func(flag string) bool { return a.table.differs(b.table, flag) })
	for _, flag := range differing {
		ofA += " (" + flag + " " + a.table.spell(flag) + ")"
		ofB += " (" + flag + " " + b.table.spell(flag) + ")"
	}
	return doc.Textf("%s against %s on %s", ofA, ofB, labelBut(a.table, differing...))
}

// checkAgainstFailure settles a claim of time by a timeout, and one of memory by a broken cap.
func checkAgainstFailure(c lesson.Claim, a, b *row) (f finding, ok bool) {
	failure, known := map[lesson.Measure]record.Outcome{lesson.Time: record.TimedOut, lesson.Memory: record.OverMemory}[c.Measure]
	aLess, bLess := a.whole() && b.Outcome == failure, b.whole() && a.Outcome == failure
	if !known || !aLess && !bLess || c.Factor != 1 {
		return f, false
	}
	figure := func(r *row) string {
		if r.finished() {
			return measureOf(c.Measure).format(r.measure(c.Measure).median())
		}
		return string(r.Outcome)
	}
	f = finding{refuted, contrast(a, b, figure(a), figure(b))}
	if aLess == (c.Relation == lesson.Less) {
		f.verdict = holds
	}
	return f, true
}

// checkGrowth compares the largest size with the smaller one that did best, since the time to start flatters growth.
func checkGrowth(c lesson.Claim, rows []*row) finding {
	cost, allowed := func(r *row) samples { return r.measure(c.Measure) }, moreMemory
	if c.Measure == lesson.Time {
		cost, allowed = func(r *row) samples { return r.time.times(1 / r.work()) }, steeperTime
	}
	large := rows[len(rows)-1]
	small := slices.MinFunc(rows[:len(rows)-1], func(a, b *row) int { return cmp.Compare(cost(a).median(), cost(b).median()) })
	order := judge(cost(large), cost(small).times(allowed), 1)
	if c.Relation == lesson.Growing || c.Relation == lesson.Superlinear {
		order = -order
	}
	format := measureOf(c.Measure).format
	return finding{ifLess(order), doc.Textf("%s at %s, %s at %s, on %s",
		format(small.measure(c.Measure).median()), small.table.spell(sizeFlag),
		format(large.measure(c.Measure).median()), large.table.spell(sizeFlag), large.table.Name)}
}
