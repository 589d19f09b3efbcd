package groupmax

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/shortlist"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A place holds enough of a winner to sort it without touching its text.
type place struct {
	nearest         float64
	line            int64
	id              uint32
	set             uint16
	faithful, valid bool
}

// rank returns the top winners, or all for zero, largest first.
func rank(sets []*winners, notation records.Notation, top int, in *records.Reader) ([]Row, error) {
	at := func(p place) winner { return sets[p.set].get(p.id) }
	best := shortlist.New(top, func(a, b place) int {
		switch {
		case a.nearest > b.nearest:
			return -1
		case a.nearest < b.nearest:
			return 1
		case a.faithful && b.faithful:
			return int(min(max(a.line-b.line, -1), 1))
		}
		return cmp.Or(notation.Compare(at(b).value, at(a).value), cmp.Compare(a.line, b.line))
	})
	groups := 0
	for _, w := range sets {
		groups += len(w.values)
	}
	best.Expect(groups)
	for set, w := range sets {
		for id, nearest := range w.values {
			if c := w.get(uint32(id)); c.line > 0 && !math.IsNaN(nearest) {
				best.Add(place{nearest, c.line, uint32(id), uint16(set), records.Faithful(c.value, nearest), in.ValidText(c.row)})
			}
		}
	}
	places := best.Sorted()
	result := make([]Row, 0, len(places))
	for group := range slices.Chunk(places, 256) {
		for _, p := range group {
			if !p.valid {
				return nil, &blocks.LineError{Input: in.Name(), Line: p.line, Err: blocks.ErrEncoding}
			}
		}
		result = appendRows(result, sets, group)
	}
	return result, nil
}

// appendRows copies out some winners. They share one string, and are sized up
// first in a loop that no branch depends on, so that its cache misses overlap.
func appendRows(rows []Row, sets []*winners, places []place) []Row {
	size := 0
	for _, p := range places {
		w := sets[p.set]
		size += int(w.entries[p.id].end)
		w.warmed += w.text[w.entries[p.id].at]
	}
	var text strings.Builder
	text.Grow(size)
	for _, p := range places {
		w, start := sets[p.set], text.Len()
		e := &w.entries[p.id]
		text.Write(w.text[e.at:][:e.end])
		all := text.String()[start:]
		rows = append(rows, Row{Key: all[:e.keyEnd], Value: all[e.keyEnd:e.valueEnd], Text: all[e.valueEnd:], Line: p.line})
	}
	return rows
}
