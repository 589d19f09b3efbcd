package groupmax

import (
	"cmp"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/shortlist"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A place holds enough of a winner to sort it without touching its text.
type place struct {
	nearest  float64
	line     int64
	id       uint32
	set      uint16
	faithful bool
}

// rank returns the top winners, or all for zero, largest first.
func rank(sets []*winners, notation records.Notation, top int, in *records.Reader) ([]Row, error) {
	winner := func(p place) candidate { return sets[p.set].get(p.id) }
	order := func(a, b place) int {
		switch {
		case a.nearest > b.nearest:
			return -1
		case a.nearest < b.nearest:
			return 1
		case a.faithful && b.faithful:
			return cmp.Compare(a.line, b.line)
		}
		return cmp.Or(notation.Compare(winner(b).value, winner(a).value), cmp.Compare(a.line, b.line))
	}
	best := shortlist.New(top, order)
	for set, w := range sets {
		for id, nearest := range w.values {
			if c := w.get(uint32(id)); c.line > 0 {
				best.Add(place{nearest, c.line, uint32(id), uint16(set), records.Faithful(c.value, nearest)})
			}
		}
	}
	places := best.Sorted()

	// The rows share one string, instead of costing three allocations each.
	size := 0
	for _, p := range places {
		size += int(sets[p.set].entries[p.id].end)
	}
	var text strings.Builder
	text.Grow(size)
	keep := func(field []byte) string {
		text.Write(field)
		return text.String()[text.Len()-len(field):]
	}
	result := make([]Row, len(places))
	for i, p := range places {
		c := winner(p)
		if !in.ValidText(c.row) {
			return nil, &blocks.LineError{Input: in.Name(), Line: c.line, Err: blocks.ErrEncoding}
		}
		result[i] = Row{Key: keep(c.key), Value: keep(c.value), Text: keep(c.row), Line: c.line}
	}
	return result, nil
}
