package groupmax

import (
	"math"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// winners holds the best row so far of groups numbered from zero. It has no
// pointer for each group, so the collector has nothing to trace.
type winners struct {
	// values holds each winner's nearest float64. Most rows lose to that, and touch nothing else.
	// It is NaN once the winner has lost to another worker's.
	values  []float64
	entries []entry
	text    []byte
	warmed  byte
}

// An entry says where a winner's key, value and row lie in text, one after the other.
type entry struct {
	line                        int64 // zero while the group has no winner
	at                          int
	keyEnd, valueEnd, end, room uint32
}

// A winner is a view of a group's best row.
type winner struct {
	key, value, row []byte
	line            int64
}

func (w *winners) extend(groups int) {
	for len(w.values) < groups {
		w.values, w.entries = append(slab.Grow(w.values, 1), math.Inf(-1)), append(slab.Grow(w.entries, 1), entry{})
	}
}

func (w *winners) get(id uint32) winner {
	e := &w.entries[id]
	text := w.text[e.at:]
	return winner{text[:e.keyEnd], text[e.keyEnd:e.valueEnd], text[e.valueEnd:e.end], e.line}
}

// warm loads the winners that some rows will replace, so that the cache misses overlap.
func (w *winners) warm(rows, ids []uint32) {
	var sum byte
	for _, row := range rows {
		if at := w.entries[ids[row]].at; at < len(w.text) {
			sum += w.text[at]
		}
	}
	w.warmed = sum
}

// offer enters a row that has a value in its group.
func (w *winners) offer(id uint32, r *rows, row int) {
	nearest, value, line := r.values[row], r.Columns[valueColumn].Text(row), r.Line(row)
	if nearest < w.values[id] || nearest == w.values[id] && !w.losesTie(id, value, line, r.notation) {
		return
	}
	if w.entries[id].line == 0 {
		if !r.in.ValidText(r.key(row)) {
			r.Reject(row, keyColumn, blocks.ErrEncoding)
			return
		}
		w.begin(id, r.key(row), len(value)+len(r.Row(row)))
	}
	w.set(id, nearest, value, r.Row(row), line)
}

// losesTie decides between equal floats: by the digits, and then for the earlier line.
func (w *winners) losesTie(id uint32, value []byte, line int64, notation records.Notation) bool {
	best := w.get(id)
	if best.line == 0 {
		return true
	}
	order := notation.Compare(value, best.value)
	return order > 0 || order == 0 && line < best.line
}

// begin gives a group a new place, with its key and room for size more bytes. The
// room has a share to spare, so the places left behind add up to a few times the last.
func (w *winners) begin(id uint32, key []byte, size int) {
	e, room := &w.entries[id], len(key)+size+size/8+4
	e.at, e.keyEnd, e.room = len(w.text), uint32(len(key)), uint32(room)
	w.text = append(slab.Grow(w.text, room), key...)[:e.at+room]
}

func (w *winners) set(id uint32, nearest float64, value, row []byte, line int64) {
	e := &w.entries[id]
	e.line, e.valueEnd = line, e.keyEnd+uint32(len(value))
	if e.end = e.valueEnd + uint32(len(row)); e.end > e.room {
		w.begin(id, w.text[e.at:][:e.keyEnd], len(value)+len(row))
	}
	text := w.text[e.at+int(e.keyEnd):]
	copy(text[copy(text, value):], row)
	w.values[id] = nearest
}
