package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/internal/items"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/record"
)

// Table is a case with its contenders in order.
type Table struct {
	*record.Case
	// Task is the task as this table's run knew it.
	Task *record.Task
	Run  *Run
	// Rows holds the ceilings, the ranked rows, then the rest. Strategies that ran the same code share a row.
	Rows []*Row
	// Ranked holds the contenders that got the whole input right, by their median time.
	Ranked []*Row
	// Twinned is the row that was entered twice and holds the samples of both, if each had enough.
	// NoiseFloor is then the ratio between their medians.
	Twinned    *Row
	NoiseFloor float64
}

func newTable(run *Run, task *record.Task, c *record.Case) *Table {
	t := &Table{Case: c, Task: task, Run: run}
	for _, result := range c.Results {
		r := &Row{Result: result, Table: t}
		if result.Outcome == record.OK && len(result.Samples) > 0 {
			r.Time = r.Measure(lesson.Time)
		}
		if result.Outcome != record.Same {
			t.Rows = append(t.Rows, r)
		}
	}
	t.poolTwin()
	slices.SortStableFunc(t.Rows, func(a, b *Row) int {
		if a.section() == b.section() && a.Whole() && b.Whole() {
			return fasterFirst(a, b)
		}
		return cmp.Compare(a.section(), b.section())
	})
	t.Ranked = items.Filter(t.Rows, func(r *Row) bool { return r.section() == rankedSection })
	for _, r := range items.Filter(t.Ranked, (*Row).Judged) {
		r.Rank = 1 + len(items.Filter(t.Ranked, r.slowerThan))
	}
	// Noise can leave a row unbeaten behind one that is beaten. The ranks then decide the order.
	byRank := items.Filter(t.Ranked, (*Row).Judged)
	slices.SortStableFunc(byRank, func(a, b *Row) int { return a.Rank - b.Rank })
	for i, r := range t.Rows {
		if r.Rank > 0 {
			t.Rows[i], byRank = byRank[0], byRank[1:]
		}
	}
	return t
}

// The parts of a table, from the top.
const (
	ceilingSection = iota
	rankedSection
	unrankedSection
	slicedSection
	failedSection
)

func (r *Row) section() int {
	switch {
	case !r.Finished():
		return failedSection
	case !r.Whole():
		return slicedSection
	case r.Kind == record.Ceiling:
		return ceilingSection
	case r.Repeat() || r.onEngine():
		return unrankedSection
	default:
		return rankedSection
	}
}

// Row returns the row that stands for the contender with that full name, or nil.
func (t *Table) Row(name string) *Row {
	if result := t.Result(name); result != nil && result.Outcome == record.Same {
		name = result.SameAs
	}
	return items.Find(t.Rows, func(r *Row) bool { return r.Name == name })
}

// Strategy returns the row of the default strategy with some choices, such as "read=mmap", changed. It may be nil.
func (t *Table) Strategy(choices ...string) *Row {
	wanted := t.choices(append([]string{t.Task.Best}, choices...)...)
	result := items.Find(t.Results, func(r *record.Result) bool { return r.Kind == record.Strategy && maps.Equal(t.choices(r.Name), wanted) })
	if result == nil {
		return nil
	}
	return t.Row(result.Name)
}

// choices returns each axis's value under several names, of which the last counts. An axis that none names has its last value.
func (t *Table) choices(names ...string) map[string]string {
	values := map[string]string{}
	for _, a := range t.Task.Axes {
		if len(a.Values) > 0 {
			values[a.Name] = a.Values[len(a.Values)-1]
		}
	}
	for choice := range strings.SplitSeq(strings.Join(names, "/"), "/") {
		axis, value, _ := strings.Cut(choice, "=")
		values[axis] = value
	}
	return values
}

// Default returns the row of the default strategy, or nil.
func (t *Table) Default() *Row { return t.Row(t.Task.Best) }

// Ceiling returns the fastest ceiling, or nil.
func (t *Table) Ceiling() *Row {
	return items.Find(t.Rows, func(r *Row) bool { return r.section() == ceilingSection })
}

// poolTwin moves a twin's samples to the row that it repeats, since they ran the same code.
func (t *Table) poolTwin() {
	twin := items.Find(t.Rows, func(r *Row) bool { return r.Kind == record.Twin && r.Whole() })
	if twin == nil {
		return
	}
	original := t.Row(twin.TwinOf)
	if original == nil || original == twin || !original.Whole() {
		return
	}
	if twin.Judged() && original.Judged() {
		t.Twinned, t.NoiseFloor = original, max(twin.SpeedOver(original), original.SpeedOver(twin))
	}
	pooled := *original.Result
	pooled.Samples = slices.Concat(original.Samples, twin.Samples)
	original.Result = &pooled
	original.Time = original.Measure(lesson.Time)
	t.Rows = slices.DeleteFunc(t.Rows, func(r *Row) bool { return r == twin })
}

// Naive returns the row of the beginner's program, or nil.
func (t *Table) Naive() *Row {
	return items.Find(t.Rows, func(r *Row) bool { return r.Kind == record.Naive })
}

// Baseline is the naive program, even on a slice; failing that, the lowest rung of the ladder
// that ran on the whole input, or the slowest row. It may be nil.
func (t *Table) Baseline() *Row {
	if naive := t.Naive(); naive != nil && naive.Finished() {
		return naive
	}
	for _, name := range t.Task.Ladder {
		if r := t.Row(name); r != nil && r.Whole() && !r.IsDefault() {
			return r
		}
	}
	if len(t.Ranked) == 0 {
		return nil
	}
	return t.Ranked[len(t.Ranked)-1]
}

// BestPeer is the fastest program that is not ours or, failing that, one that the job was too much for. It may be nil.
func (t *Table) BestPeer() *Row {
	return cmp.Or(items.Find(t.Ranked, (*Row).Foreign), items.Find(t.Rows, func(r *Row) bool { return r.Foreign() && r.HitLimit() && !r.onEngine() }))
}

// CountsRows reports whether throughput is in rows rather than bytes.
func (t *Table) CountsRows() bool { return t.Task.SizeInRows || t.Input.Bytes == 0 }

// Commit is the version of the code that was timed.
func (t *Table) Commit() string { return t.Run.Machine.Commit }

// Title tells the table from all others of its run.
func (t *Table) Title() string { return t.Task.Name + " " + t.Label() }
