package groupmax

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A worker offers the rows of its batches to their groups.
type worker struct {
	*groupscan.Worker[*winners]
	batch       groups.Batch[*winners]
	valueColumn int
	// values holds each row's nearest float64, or NaN if it has no value. Faithful says that each stands for its value alone.
	values   []float64
	faithful bool
	cutoff   cutoff

	contenders, wanted   []uint32
	sortKey, head, plain []byte
}

func newWorker(scanning *groupscan.Worker[*winners], keys, top int) *worker {
	w := &worker{Worker: scanning, valueColumn: keys, cutoff: cutoff{top: top}}
	w.batch = groups.Batch[*winners]{Update: w.update, Reject: func(row int) {
		if !math.IsNaN(w.values[row]) { // a row with no value takes no part
			w.RejectKey(row)
		}
	}}
	return w
}

func (w *worker) add() error {
	w.values, w.faithful = w.Batch.Floats(w.valueColumn, w.values)
	w.batch.Keys, w.batch.Len = w.Keys(), w.Batch.Len
	w.batch.Only = w.cutoff.selectRows(w.batch.Keys, w.values)
	return w.Add(w.batch)
}

func (w *worker) update(s *winners, rows, ids []uint32) {
	if len(rows) == 0 {
		return
	}
	// A row whose float64 equals the best can only win by its further digits, or by being earlier.
	s.inexact = s.inexact || !w.faithful
	tiesMayWin := s.inexact || w.Batch.Position(int(rows[0])) < s.latest
	s.latest = max(s.latest, w.Batch.Position(int(rows[len(rows)-1])))
	large := s.Size() > vector.CacheSize
	if large {
		vector.Prefetch(s.best, ids, 0)
	}
	w.contenders = contenders(slices.Grow(w.contenders[:0], len(ids)), rows, ids, w.values, s.best, tiesMayWin)
	if large {
		w.prefetchWinners(s, ids)
	}
	for _, i := range w.contenders {
		if id, row := ids[i], int(rows[i]); w.values[row] >= s.best[id] {
			w.offer(s, id, row)
		}
	}
}

// contenders lists the places in rows of those that may beat their group's best.
// The loops have no branch: with a running total, about half of the rows get through.
func contenders(found, rows, ids []uint32, values, best []float64, tiesMayWin bool) []uint32 {
	found, rows = found[:len(ids)], rows[:len(ids)]
	n := 0
	if tiesMayWin {
		for i, id := range ids {
			found[n] = uint32(i)
			n += oneIf(values[rows[i]] >= best[id])
		}
		return found[:n]
	}
	for i, id := range ids {
		found[n] = uint32(i)
		n += oneIf(values[rows[i]] > best[id])
	}
	return found[:n]
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// prefetchWinners asks for the winners that rows contend with.
func (w *worker) prefetchWinners(s *winners, ids []uint32) {
	w.wanted = w.wanted[:0]
	for _, i := range w.contenders {
		w.wanted = append(w.wanted, ids[i])
	}
	vector.Prefetch(s.places, w.wanted, 0)
	for i, id := range w.wanted {
		p := s.places[id]
		w.wanted[i] = p.start
		w.wanted = append(w.wanted, p.start+p.size)
	}
	vector.Prefetch(s.text, w.wanted, 0)
}

func (w *worker) offer(s *winners, id uint32, row int) {
	b, nearest, value := w.Batch, w.values[row], w.Batch.Columns[w.valueColumn].Text(row)
	key := binary.BigEndian.AppendUint64(w.sortKey[:0], groupscan.Descending(nearest))
	if w.faithful || records.Faithful(value, nearest) {
		key = append(key, equalsFloat)
	} else {
		key = w.appendDigits(key, value, nearest)
	}
	w.sortKey = binary.BigEndian.AppendUint64(key, uint64(b.Position(row)))
	if !s.beats(id, nearest, w.sortKey) {
		return
	}
	w.cutoff.winners++
	text := b.TableRow(row)
	if w.Decoded && !b.Reader().ValidText(text) {
		text = []byte{0xff} // fails the job, as any row that is not UTF-8 does, if it is still a winner at the end
	}
	w.head = appendHead(w.head[:0], w.sortKey, b.Line(row), value)
	room := s.replace(id, nearest, len(w.head)+len(text))
	copy(room[copy(room, w.head):], text)
}

// A sort key is the value's nearest float64, one of these, the value's digits unless it equals the float, and the row's position.
const (
	aboveFloat = iota
	equalsFloat
	belowFloat
)

// appendDigits orders the values that share a float64. The float stands for the shortest number that rounds to it.
func (w *worker) appendDigits(key, value []byte, nearest float64) []byte {
	start := len(key)
	key = groupscan.AppendDescending(append(key, aboveFloat), w.Batch.Notation(w.valueColumn), value)
	if math.IsInf(nearest, 0) {
		return key
	}
	var shortest [32]byte
	w.plain = groupscan.AppendDescending(w.plain[:0], records.Notation{Point: '.'}, strconv.AppendFloat(shortest[:0], nearest, 'e', -1, 64))
	switch order := slices.Compare(key[start+1:], w.plain); {
	case order == 0:
		return append(key[:start], equalsFloat)
	case order > 0:
		key[start] = belowFloat
	}
	return key
}

// positionIn returns the position at the end of a sort key.
func positionIn(sortKey []byte) records.Position {
	return records.Position(binary.BigEndian.Uint64(sortKey[len(sortKey)-8:]))
}
