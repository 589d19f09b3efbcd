package report

import (
	"cmp"
	"slices"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

const (
	// sameMemory is the ratio within which two peaks count as equal when a tie is broken.
	sameMemory = 1.1
	// closeTime is the most speed that breaking a tie may cost. On a noisy machine
	// much slower strategies tie too, for want of evidence rather than by merit.
	closeTime = 1.1
)

// Limits narrow a recommendation. The zero value asks for the best.
type Limits struct {
	Task string
	// Case names the kind of input, such as "postgres-key". Empty means the task's first.
	Case      string
	MaxMemory int64
	Workers   int
	// Cache is "hot" or "cold". Empty means as in the task's first case.
	Cache string
}

// advice is the strategy to use on one input.
type advice struct {
	choice *row
	// runnerUp is the fastest other strategy within the limits, or nil.
	runnerUp *row
	// tied holds all that are as fast as the fastest, the choice among them.
	tied []*row
}

func (l Limits) covers(t *task) bool { return l.Task == "" || l.Task == t.Name }

// cases returns the tables that advice may rest on. A corner counts only if it is asked for by a name that no usual case has.
func (l Limits) cases(t *task) []*table {
	named := func(t *table) bool { return t.Name == l.Case }
	if corners := filter(t.corners, named); len(corners) > 0 && !slices.ContainsFunc(t.tables, named) {
		return corners
	}
	return t.tables
}

// admits reports whether a table was measured under the conditions asked for.
func (l Limits) admits(t *table) bool {
	workers, _ := t.value(workersFlag)
	cache := cmp.Or(l.Cache, l.cases(t.task)[0].spell(cacheFlag))
	return t.spell(cacheFlag) == cache && (l.Workers == 0 || int(workers) == l.Workers) && (l.Case == "" || t.Name == l.Case)
}

// fitting returns a table's strategies that kept within the limits, and were right in every case.
func (l Limits) fitting(t *table) []*row {
	return filter(l.verified(t), func(r *row) bool { return l.MaxMemory == 0 || 0 < r.peak() && r.peak() <= float64(l.MaxMemory) })
}

func (l Limits) verified(t *table) []*row {
	return filter(t.ranked, func(r *row) bool { return r.ours() && l.admits(t) && !t.task.everWrong(r.Name) })
}

// everWrong reports whether a strategy, or its twin, gave a wrong answer in any case or corner.
func (t *task) everWrong(name string) bool {
	return slices.ContainsFunc(t.tablesAndCorners(), func(t *table) bool {
		return slices.ContainsFunc(t.rows, func(r *row) bool { return r.Outcome == record.Wrong && cmp.Or(r.TwinOf, r.Name) == name })
	})
}

// evidence returns the tables to judge by. The memory limit has no say in it:
// to fit on a small input says nothing when the same run shows a larger one.
func (t *task) evidence(l Limits) []*table {
	tables := filter(l.cases(t), func(t *table) bool { return len(l.verified(t)) > 0 })
	// Side cases time a few strategies only.
	tables = prefer(tables, func(t *table) bool { return !t.Side })
	return filter(tables, func(t *table) bool {
		return !slices.ContainsFunc(tables, func(other *table) bool { return other.alike(t, sizeFlag) && other.Params.Size > t.Params.Size })
	})
}

// prefer returns the tables that are wanted, or all if none is.
func prefer(tables []*table, wanted func(*table) bool) []*table {
	if some := filter(tables, wanted); len(some) > 0 {
		return some
	}
	return tables
}

// advise returns the advice for a task, or nil if the run cannot give any.
func (t *task) advise(l Limits) *advice {
	tables := filter(t.evidence(l), func(t *table) bool { return len(l.fitting(t)) > 0 })
	if len(tables) == 0 {
		return nil
	}
	if l.MaxMemory == 0 { // a cap that nobody asked for is a handicap
		tables = prefer(tables, func(t *table) bool { return t.atDefault(memoryFlag) })
	}
	first := tables[0]
	tables = filter(tables, func(t *table) bool { return t.alike(first, append([]string{sizeFlag}, tuningFlags...)...) })
	largest := slices.MaxFunc(tables, func(a, b *table) int { return cmp.Compare(a.Params.Size, b.Params.Size) })
	tables = filter(tables, func(t *table) bool { return t.Params.Size == largest.Params.Size })

	var pool []*row
	for _, t := range tables {
		pool = append(pool, l.fitting(t)...)
	}
	return choose(pool)
}

// choose picks from rows on one input: the fastest; of those that tie, the smallest; of those, the simplest.
func choose(pool []*row) *advice {
	slices.SortStableFunc(pool, fasterFirst)
	tied := leaders(pool)
	near := filter(tied, func(r *row) bool { return pool[0].speedOver(r) <= closeTime })
	least := slices.MinFunc(near, smallerFirst).peak()
	smallest := filter(near, func(r *row) bool { return r.peak() <= least*sameMemory })
	// Simplicity is no reason to leave the default for a strategy that is known to fall behind it elsewhere.
	if slices.ContainsFunc(smallest, (*row).isDefault) {
		smallest = slices.DeleteFunc(smallest, (*row).losesElsewhere)
	}
	choice := slices.MinFunc(smallest, func(a, b *row) int {
		return cmp.Or(cmp.Compare(a.complexity(), b.complexity()), cmp.Compare(len(a.settings()), len(b.settings())))
	})
	return &advice{choice, find(pool, func(r *row) bool { return r.Name != choice.Name }), tied}
}

// losesElsewhere reports whether the default clearly beats a strategy in another of the task's cases.
func (r *row) losesElsewhere() bool {
	return slices.ContainsFunc(r.table.task.tables, func(t *table) bool {
		standard, there := t.rankedRow(t.task.Best), t.row(r.Name)
		return t != r.table && standard != nil && there != nil && (there.failed() || there.whole() && standard.against(there) < 0)
	})
}

// exceptions returns the choices for those other kinds of input on which this one is not among the fastest.
func (t *task) exceptions(l Limits, choice *row) []*row {
	var found []*row
	seen := map[string]bool{choice.table.Name: true}
	for _, other := range t.tables {
		if seen[other.Name] || other.Side || l.Case != "" {
			continue
		}
		seen[other.Name] = true
		narrowed := l
		narrowed.Case = other.Name
		a := t.advise(narrowed)
		if a == nil || slices.ContainsFunc(a.tied, func(r *row) bool { return r.Name == choice.Name }) {
			continue
		}
		// A lone entrant has won nothing, unless the choice was tried there and fell out.
		if there := a.choice.table.row(choice.Name); a.runnerUp != nil || there != nil && (there.failed() || there.whole()) {
			found = append(found, a.choice)
		}
	}
	return found
}

// takes reports whether the task heeds a setting. A memory cap can also be merely watched from outside.
func (t *task) takes(flag string) bool { return slices.Contains(t.Sweeps, flag) }

// settings lists the flags that `bench do` needs to repeat the row.
func (r *row) settings() []lesson.Setting {
	var settings []lesson.Setting
	for _, s := range r.table.Params.Settings() {
		if s.Flag == workersFlag || slices.Contains(tuningFlags, s.Flag) && r.table.task.takes(s.Flag) {
			v, _ := r.table.value(s.Flag)
			settings = append(settings, lesson.Setting{Flag: s.Flag, Text: s.Text, Value: int64(v)})
		}
	}
	return settings
}
