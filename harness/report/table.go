package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// table is a case with its contenders in order.
type table struct {
	*record.Case
	task *task
	run  *run
	// rows holds the ceiling, the ranked rows, then all that earn no rank.
	rows []*row
	// ranked holds the contenders that got the whole input right, fastest first.
	ranked []*row
	// noise is the ratio between a strategy and its twin, or 1 if there is none.
	noise float64
}

// row is one contender's result.
type row struct {
	*record.Result
	table *table
	time  samples // nil unless it finished
	rank  int     // 0 unless it is ranked; rows that tie share a rank
	tied  bool
}

func newTable(task *task, run *run, c *record.Case) *table {
	t := &table{Case: c, task: task, run: run, noise: 1}
	for _, result := range c.Results {
		r := &row{Result: result, table: t}
		if result.Outcome == record.OK && len(result.Samples) > 0 {
			r.time = r.measure(lesson.Time)
		}
		t.rows = append(t.rows, r)
	}
	slices.SortStableFunc(t.rows, func(a, b *row) int {
		if a.section() == b.section() && a.whole() && b.whole() {
			return fasterFirst(a, b)
		}
		return cmp.Compare(a.section(), b.section())
	})
	if twin, original := t.twins(); twin != nil {
		t.noise = max(twin.speedOver(original), original.speedOver(twin))
	}
	t.ranked = filter(t.rows, func(r *row) bool { return r.section() == rankedSection })
	for place := 0; place < len(t.ranked); {
		group := leaders(t.ranked[place:])
		for _, r := range group {
			r.rank, r.tied = place+1, len(group) > 1
		}
		place += len(group)
	}
	return t
}

// The parts of a table, from the top.
const (
	ceilingSection = iota
	rankedSection
	twinSection
	slicedSection
	failedSection
)

func (r *row) section() int {
	switch {
	case !r.finished():
		return failedSection
	case !r.whole():
		return slicedSection
	case r.Kind == record.Ceiling:
		return ceilingSection
	case r.Kind == record.Twin:
		return twinSection
	default:
		return rankedSection
	}
}

// leaders returns the first of rows, which run from the fastest, and those after it that tie with it.
func leaders(rows []*row) []*row {
	n := 1
	for n < len(rows) && rows[0].against(rows[n]) == 0 {
		n++
	}
	return rows[:n]
}

func fasterFirst(a, b *row) int { return cmp.Compare(a.time.median(), b.time.median()) }

func smallerFirst(a, b *row) int { return cmp.Compare(a.peak(), b.peak()) }

func (t *table) row(name string) *row {
	return find(t.rows, func(r *row) bool { return r.Name == name })
}

// rankedRow returns the row of that name if it has a rank, or nil.
func (t *table) rankedRow(name string) *row {
	return find(t.ranked, func(r *row) bool { return r.Name == name })
}

func (t *table) ceiling() *row {
	return find(t.rows, func(r *row) bool { return r.section() == ceilingSection })
}

// twins returns the twin and the strategy that it repeats, if both finished.
func (t *table) twins() (twin, original *row) {
	if twin = find(t.rows, func(r *row) bool { return r.section() == twinSection }); twin != nil {
		if original = t.row(twin.TwinOf); original != nil && original.whole() {
			return twin, original
		}
	}
	return nil, nil
}

// baseline is the lowest rung of the ladder that has a rank; failing that, the slowest row. It may be nil.
func (t *table) baseline() *row {
	for _, name := range t.task.Ladder {
		if r := t.rankedRow(name); r != nil && name != t.task.Best {
			return r
		}
	}
	if len(t.ranked) == 0 {
		return nil
	}
	return t.ranked[len(t.ranked)-1]
}

// bestPeer is the fastest program that is not ours, or nil.
func (t *table) bestPeer() *row { return find(t.ranked, (*row).foreign) }

// strategies counts ours that took part.
func (t *table) strategies() int {
	return len(filter(t.rows, func(r *row) bool { return r.ours() && (r.finished() || r.outgrown()) }))
}

// countsRows reports whether throughput is in rows rather than bytes.
func (t *table) countsRows() bool { return t.task.SizeInRows || t.Input.Bytes == 0 }

func (t *table) formatRate(rate float64) string {
	if t.countsRows() {
		return formatCount(rate) + " rows/s"
	}
	return formatBytes(rate) + "/s"
}

func (t *table) title() string { return t.task.Name + " " + t.Label() }

func (r *row) finished() bool  { return r.time != nil }
func (r *row) whole() bool     { return r.finished() && r.Slice == nil }
func (r *row) ours() bool      { return r.Kind == record.Strategy }
func (r *row) foreign() bool   { return r.Kind == record.Peer || r.Kind == record.Command }
func (r *row) isDefault() bool { return r.ours() && r.Name == r.table.task.Best }

// underTest reports whether it is code that the user is working on, which peers and ceilings are not.
func (r *row) underTest() bool { return r.ours() || r.Kind == record.Command }

func (r *row) faulty() bool { return r.Outcome == record.Wrong || r.Outcome == record.Crashed }

// outgrown reports whether the job was too much for it, which unlike a crash is a fair result.
func (r *row) outgrown() bool { return r.Outcome == record.OverMemory || r.Outcome == record.TimedOut }

func (r *row) failed() bool { return r.faulty() || r.outgrown() }

func (r *row) measure(m lesson.Measure) samples { return gather(r.Samples, measureOf(m).of) }

// peak is the most memory that any of its runs held.
func (r *row) peak() float64 { return r.measure(lesson.Memory).max() }

// input is what the contender really ran on.
func (r *row) input() record.Input { return *cmp.Or(r.Slice, &r.table.Input) }

// work is the size of that input, in the table's unit. It is never zero.
func (r *row) work() float64 {
	if r.table.countsRows() {
		return float64(max(r.input().Rows, 1))
	}
	return float64(max(r.input().Bytes, 1))
}

func (r *row) rate() float64 { return r.work() / r.time.median() }

func (r *row) speedOver(other *row) float64 { return other.time.median() / r.time.median() }

// against returns -1 if r is clearly faster than other, +1 if clearly slower, and 0 for a tie.
func (r *row) against(other *row) int {
	return judge(r.time, other.time, max(r.table.noise, other.table.noise))
}

// label is the name cut down for a table: a strategy's values without their axes.
func (r *row) label() string {
	if !r.ours() {
		return r.Name
	}
	parts := strings.Split(r.Name, "/")
	for i, part := range parts {
		parts[i] = part[strings.IndexByte(part, '=')+1:]
	}
	return strings.Join(parts, "/")
}

// changes lists the choices, such as "read=mmap", that the strategy named to makes and from does not.
func changes(from, to string) []string {
	old := strings.Split(from, "/")
	return filter(strings.Split(to, "/"), func(choice string) bool { return !slices.Contains(old, choice) })
}

// vary returns the default strategy's name with some choices changed.
func (t *task) vary(choices ...string) string {
	parts := strings.Split(t.Best, "/")
	for _, choice := range choices {
		key, _, _ := strings.Cut(choice, "=")
		if i := slices.IndexFunc(parts, func(p string) bool { return strings.HasPrefix(p, key+"=") }); i >= 0 {
			parts[i] = choice
		} else {
			parts = append(parts, choice) // a name that no row has
		}
	}
	return strings.Join(parts, "/")
}

// complexity counts how far along its axes a strategy's choices lie.
func (r *row) complexity() int {
	total, choices := 0, strings.Split(r.Name, "/")
	for _, a := range r.table.task.Axes {
		total += slices.IndexFunc(a.Values, func(value string) bool { return slices.Contains(choices, a.Name+"="+value) })
	}
	return total
}

// onFront reports whether no ranked row is both faster and smaller.
func (r *row) onFront() bool {
	faster := r.table.ranked[:slices.Index(r.table.ranked, r)]
	return !slices.ContainsFunc(faster, func(other *row) bool { return other.peak() > 0 && other.peak() <= r.peak() })
}
