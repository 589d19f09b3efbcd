package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// caseKey is the condition of a claim that selects cases by name.
const caseKey = "case"

// side is one party to a claim: a contender, and the conditions that it must have run under.
type side struct {
	contender  string
	conditions map[string]string // by flag, or caseKey
}

// parseSide reads a name such as "read=mmap/workers=max", and the conditions that both sides share.
func (t *task) parseSide(name, shared string) side {
	s := side{conditions: map[string]string{cacheFlag: "hot"}}
	var choices []string
	for part := range strings.SplitSeq(shared+"/"+name, "/") {
		switch key, value, _ := strings.Cut(part, "="); {
		case part == "" || part == "default":
		case part == "ceiling":
			s.contender = part
		case key == "peer":
			s.contender = t.peerNamed(value)
		case key == caseKey || slices.Contains(allFlags, key):
			s.conditions[key] = value
		default:
			choices = append(choices, part)
		}
	}
	s.contender = cmp.Or(s.contender, t.vary(choices...))
	return s
}

// peerNamed returns a peer's name as the results spell it.
func (t *task) peerNamed(name string) string {
	for _, table := range t.tables {
		if r := find(table.rows, func(r *row) bool { return strings.EqualFold(r.Name, name) }); r != nil {
			return r.Name
		}
	}
	return name
}

// matching returns the side's rows, first those whose other settings are the most usual.
func (t *task) matching(s side) []*row {
	var rows []*row
	for _, table := range t.tables {
		if r := table.row(s.contender); r != nil && s.admits(table) {
			rows = append(rows, r)
		}
	}
	oddities := func(r *row) int {
		return len(filter(tuningFlags, func(flag string) bool { return s.conditions[flag] == "" && !r.table.atDefault(flag) }))
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return oddities(a) - oddities(b) })
	return rows
}

func (s side) admits(t *table) bool {
	for key, want := range s.conditions {
		if !s.meets(t, key, want) {
			return false
		}
	}
	return true
}

func (s side) meets(t *table, key, want string) bool {
	if key == caseKey {
		matched, _ := path.Match(want, t.Name) // a bad pattern matches nothing
		return matched
	}
	v, known := t.value(key)
	switch want {
	case "cores":
		return t.atDefault(workersFlag)
	case "min", "max":
		return known && !slices.ContainsFunc(t.task.tables, func(other *table) bool {
			w, known := other.value(key)
			return known && other.Name == t.Name && other.row(s.contender) != nil && (want == "min" && w < v || want == "max" && w > v)
		})
	}
	number, err := humanize.ParseBytes(want)
	return t.spell(key) == want || known && err == nil && float64(number) == v
}

// pairs returns the rows that two sides can be compared by: their tables differ only as the sides' conditions do.
func (t *task) pairs(a, b side) [][2]*row {
	differing := filter(allFlags, func(flag string) bool { return a.conditions[flag] != b.conditions[flag] })
	// A side that is silent on a setting that the other names means its default.
	usual := func(s side, r *row) bool {
		return !slices.ContainsFunc(differing, func(flag string) bool { return s.conditions[flag] == "" && !r.table.atDefault(flag) })
	}
	var pairs [][2]*row
	for _, x := range t.matching(a) {
		for _, y := range t.matching(b) {
			same := x.Name == y.Name && x.table.alike(y.table)
			if !same && x.table.alike(y.table, differing...) && usual(a, x) && usual(b, y) {
				pairs = append(pairs, [2]*row{x, y})
			}
		}
	}
	return pairs
}
