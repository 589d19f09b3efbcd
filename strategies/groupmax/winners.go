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

// A winner is a group's best row so far, in one run of bytes: where its sort key and its value
// end, its line, and then its sort key, value and row. Of two winners, the smaller sort key is better.
type winner []byte

const headerSize = 16

func (w winner) keyEnd() uint32   { return binary.LittleEndian.Uint32(w) }
func (w winner) valueEnd() uint32 { return binary.LittleEndian.Uint32(w[4:]) }
func (w winner) line() int64      { return int64(binary.LittleEndian.Uint64(w[8:])) }
func (w winner) sortKey() []byte  { return w[headerSize:w.keyEnd()] }
func (w winner) value() []byte    { return w[w.keyEnd():w.valueEnd()] }
func (w winner) row() []byte      { return w[w.valueEnd():] }

func (w winner) nearest() float64 {
	return groupscan.FromDescending(binary.BigEndian.Uint64(w[headerSize:]))
}

func (w winner) set(sortKey, value, row []byte, line int64) {
	keyEnd := headerSize + copy(w[headerSize:], sortKey)
	valueEnd := keyEnd + copy(w[keyEnd:], value)
	copy(w[valueEnd:], row)
	binary.LittleEndian.PutUint32(w, uint32(keyEnd))
	binary.LittleEndian.PutUint32(w[4:], uint32(valueEnd))
	binary.LittleEndian.PutUint64(w[8:], uint64(line))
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
		if nearest := w.nearest(); nearest >= s.best[id] && s.beats(id, nearest, w.sortKey()) {
			copy(s.replace(id, nearest, len(w)), w)
		}
	}
}
