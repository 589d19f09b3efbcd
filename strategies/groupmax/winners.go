package groupmax

import (
	"math"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// winners holds the best row so far of groups numbered from zero. It has no
// pointer for each group, so the collector has nothing to trace.
type winners struct {
	// values holds each winner's nearest float64. Most rows lose to that, and touch nothing else.
	values  []float64
	entries []entry
	text    []byte
}

// An entry says where a winner's key, value and row lie in text, one after the other.
type entry struct {
	line                        int64 // zero while the group has no winner
	at                          int
	keyEnd, valueEnd, end, room uint32
}

// A candidate is a row that may win.
type candidate struct {
	key, value, row []byte
	line            int64
}

func (w *winners) extend(groups int) {
	for len(w.values) < groups {
		w.values, w.entries = append(w.values, math.Inf(-1)), append(w.entries, entry{})
	}
}

func (w *winners) get(id uint32) candidate {
	e := &w.entries[id]
	text := w.text[e.at:]
	return candidate{text[:e.keyEnd], text[e.keyEnd:e.valueEnd], text[e.valueEnd:e.end], e.line}
}

// offer enters a row whose float64 is at least its group's.
func (w *winners) offer(id uint32, r *rows, row int) {
	value, line := r.Columns[valueColumn].Text(row), r.Line(row)
	if !w.beaten(id, r.values[row], value, line, r.notation) {
		return
	}
	if w.entries[id].line == 0 && !r.in.ValidText(r.key(row)) {
		r.Reject(row, keyColumn, blocks.ErrEncoding)
		return
	}
	w.set(id, r.values[row], candidate{r.key(row), value, r.Row(row), line})
}

// adopt enters the same group's winner from another set.
func (w *winners) adopt(id uint32, other *winners, theirs uint32, notation records.Notation) {
	if c := other.get(theirs); c.line > 0 && w.beaten(id, other.values[theirs], c.value, c.line, notation) {
		w.set(id, other.values[theirs], c)
	}
}

// beaten reports whether a value on a line beats a group's winner. Floats
// decide unless they are equal; then the digits do, and then the earlier line.
func (w *winners) beaten(id uint32, nearest float64, value []byte, line int64, notation records.Notation) bool {
	if nearest != w.values[id] {
		return nearest > w.values[id]
	}
	best := w.get(id)
	if best.line == 0 {
		return true
	}
	order := notation.Compare(value, best.value)
	return order > 0 || order == 0 && line < best.line
}

func (w *winners) set(id uint32, nearest float64, c candidate) {
	e := &w.entries[id]
	e.line, e.keyEnd = c.line, uint32(len(c.key))
	e.valueEnd = e.keyEnd + uint32(len(c.value))
	e.end = e.valueEnd + uint32(len(c.row))
	if e.end > e.room {
		// Room grows by a share, so the places that a group leaves behind add up to a few times its last.
		e.at, e.room = len(w.text), e.end+e.end/8+4
		w.text = append(w.text, make([]byte, e.room)...)
	}
	text := w.text[e.at:]
	copy(text, c.key)
	copy(text[e.keyEnd:], c.value)
	copy(text[e.valueEnd:], c.row)
	w.values[id] = nearest
}
