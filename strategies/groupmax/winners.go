package groupmax

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/groupscan"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A winner is a group's best row so far, in one run of bytes: its sort key, line, value and row.
// The line is a varint, and so is a length before the sort key and the value. Of two winners, the smaller sort key is better.
// Partial results hold these bytes, so a change needs a new version of their format.
type winner []byte

// appendHead appends all of a winner that comes before its row.
func appendHead(dst, sortKey []byte, line int64, value []byte) []byte {
	return appendSized(binary.AppendUvarint(appendSized(dst, sortKey), uint64(line)), value)
}

func appendSized(dst, text []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

// cutSized returns the text that [appendSized] put at the start of data, and the rest.
func cutSized(data []byte) (text, rest []byte) {
	size, start := binary.Uvarint(data)
	return data[start : start+int(size)], data[start+int(size):]
}

// splitTail takes apart what follows a winner's sort key.
func splitTail(tail []byte) (line int64, value, row []byte) {
	number, size := binary.Uvarint(tail)
	value, row = cutSized(tail[size:])
	return int64(number), value, row
}

func (w winner) sortKey() []byte {
	sortKey, _ := cutSized(w)
	return sortKey
}

// winners is the [groups.State] of the task. It holds no pointers, so the collector has nothing to trace.
type winners struct {
	// best repeats each winner's nearest float64. Most rows lose to that, and touch nothing else.
	best   []float64
	places []place
	text   []byte

	// latest is the position of the last row offered. Inexact says that a float64 did not stand for its value alone.
	latest  records.Position
	inexact bool
	bounds  []uint32
}

// A place is where a winner lies in the text. A group with none has a size of zero.
type place struct{ start, size, room uint32 }

func (s *winners) of(id uint32) winner {
	p := s.places[id]
	return s.text[p.start : p.start+p.size]
}

// beats reports whether a row with a sort key, and a float64 no less than the group's best, is better than its winner.
func (s *winners) beats(id uint32, nearest float64, sortKey []byte) bool {
	return nearest > s.best[id] || s.places[id].size == 0 || bytes.Compare(sortKey, s.of(id).sortKey()) < 0
}

// replace returns the room for a group's new winner.
func (s *winners) replace(id uint32, nearest float64, size int) winner {
	p := &s.places[id]
	if size > int(p.room) {
		// A little to spare saves most moves, and growing by a quarter keeps what a group leaves behind to a few times its last.
		room := max(size+size/16, int(p.room+p.room/4))
		p.start, p.room = uint32(len(s.text)), uint32(room)
		s.text = slab.Grow(s.text, room)[:len(s.text)+room]
	}
	s.best[id], p.size = nearest, uint32(size)
	return s.of(id)
}

func (s *winners) Grow(n int) {
	s.best, s.places = slab.Extend(s.best, n, math.Inf(-1)), slab.Extend(s.places, n, place{})
}

func (s *winners) Reset() { s.best, s.places, s.text = s.best[:0], s.places[:0], s.text[:0] }

func (s *winners) Size() int {
	return len(slab.Bytes(s.best)) + len(slab.Bytes(s.places)) + len(s.text)
}

func (s *winners) Encode(from, to int) groups.Fields {
	s.text, s.bounds = slab.Grow(s.text, vector.Width), s.bounds[:0]
	for _, p := range s.places[from:to] {
		s.bounds = append(s.bounds, p.start, p.start+p.size+1)
	}
	return groups.Fields{Data: s.text, Bounds: s.bounds, Stride: 2}
}

func (s *winners) Merge(ids []uint32, encoded groups.Fields) {
	for i, id := range ids {
		w := winner(encoded.Text(i))
		if len(w) == 0 {
			continue
		}
		sortKey := w.sortKey()
		if nearest := groupscan.FromDescending(binary.BigEndian.Uint64(sortKey)); nearest >= s.best[id] && s.beats(id, nearest, sortKey) {
			copy(s.replace(id, nearest, len(w)), w)
		}
	}
}
