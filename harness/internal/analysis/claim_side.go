package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/internal/items"
)

// caseKey is the condition of a claim that selects cases by name.
const caseKey = "case"

// side is one party to a claim: a contender, and the conditions that it must have run under.
type side struct {
	// row finds the contender in a table, or returns nil.
	row        func(*Table) *Row
	conditions map[string]string // by flag, or caseKey
}

// parseSide reads a name such as "read=mmap/workers=max", and the conditions that both sides share.
func parseSide(name, shared string) side {
	var choices []string
	s := side{func(t *Table) *Row { return t.Strategy(choices...) }, map[string]string{CacheFlag: "hot"}}
	for part := range strings.SplitSeq(shared+"/"+name, "/") {
		switch key, value, _ := strings.Cut(part, "="); {
		case part == "" || part == "default":
		case part == "ceiling":
			s.row = (*Table).Ceiling
		case part == "naive":
			s.row = (*Table).Naive
		case key == "peer":
			s.row = func(t *Table) *Row {
				return items.Find(t.Rows, func(r *Row) bool { return strings.EqualFold(r.Name, value) })
			}
		case key == caseKey || slices.Contains(allFlags, key):
			s.conditions[key] = value
		default:
			choices = append(choices, part)
		}
	}
	return s
}

// rowsOf returns the side's rows: first those of the latest run, and of those first the ones with the most usual settings.
func (t *Task) rowsOf(s side) []*Row {
	rows := Series(items.Map(t.Tables, s.row)).Present()
	for key, want := range s.conditions {
		rows = items.Filter(rows, func(r *Row) bool { return t.meets(r, key, want) })
	}
	unusual := func(r *Row) int {
		return len(items.Filter(r.Table.tuned(), func(flag string) bool { return s.conditions[flag] == "" }))
	}
	slices.SortStableFunc(rows, func(a, b *Row) int {
		return cmp.Or(b.Table.Run.Date.Compare(a.Table.Run.Date), unusual(a)-unusual(b))
	})
	return rows
}

func (t *Task) meets(r *Row, key, want string) bool {
	if key == caseKey {
		matched, _ := path.Match(want, r.Table.Name) // A bad pattern matches nothing.
		return matched
	}
	v, known := r.Table.Value(key)
	switch want {
	case "cores":
		return r.Table.AtDefault(WorkersFlag)
	case "min", "max":
		return known && !slices.ContainsFunc(t.Tables, func(other *Table) bool {
			w, known := other.Value(key)
			return known && other.Name == r.Table.Name && other.Row(r.Name) != nil && (want == "min" && w < v || want == "max" && w > v)
		})
	}
	number, err := humanize.ParseBytes(want)
	return r.Table.Setting(key) == want || known && err == nil && key != SkewFlag && float64(number) == v
}

// pairs returns the rows that two sides can be compared by: their tables differ only as the sides' conditions do.
func (t *Task) pairs(a, b side) [][]*Row {
	differing := items.Filter(allFlags, func(flag string) bool { return a.conditions[flag] != b.conditions[flag] })
	// A side that is silent on a setting that the other names means its default.
	usual := func(s side, r *Row) bool {
		return !slices.ContainsFunc(differing, func(flag string) bool { return s.conditions[flag] == "" && !r.Table.AtDefault(flag) })
	}
	var pairs [][]*Row
	for _, x := range t.rowsOf(a) {
		for _, y := range t.rowsOf(b) {
			same := x.Name == y.Name && x.Table.alike(y.Table)
			if !same && x.Table.alike(y.Table, differing...) && usual(a, x) && usual(b, y) {
				pairs = append(pairs, []*Row{x, y})
			}
		}
	}
	return pairs
}
