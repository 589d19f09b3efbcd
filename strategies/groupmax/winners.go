package groupmax

import (
	"iter"
	"math"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// An entrant is a row that may be its group's best.
type entrant struct {
	// nearest is the value's nearest float64.
	nearest         float64
	line            int64
	key, value, row []byte
}

// A winner is a group's best row so far. Its key, value and row follow it in
// memory, so one cache miss brings all that a challenger is compared with.
type winner struct {
	nearest                     float64 // NaN once the winner has moved
	line                        int64
	keyEnd, valueEnd, end, room uint32
}

const winnerSize = int(unsafe.Sizeof(winner{}))

func (w *winner) text() []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(w), winnerSize)), w.room)
}

func (w *winner) key() []byte   { return w.text()[:w.keyEnd] }
func (w *winner) value() []byte { return w.text()[w.keyEnd:w.valueEnd] }
func (w *winner) row() []byte   { return w.text()[w.valueEnd:w.end] }

func (w *winner) entrant() entrant { return entrant{w.nearest, w.line, w.key(), w.value(), w.row()} }

// final returns a winner that will not change again. The strings share its memory.
func (w *winner) final() Row {
	text := unsafe.String(&w.text()[0], w.end)
	return Row{Key: text[:w.keyEnd], Value: text[w.keyEnd:w.valueEnd], Text: text[w.valueEnd:], Line: w.line}
}

// prefetch starts to load a winner, which is all of a short row.
func (w *winner) prefetch() {
	words := (*[(winnerSize + leastRoom) / 8]uint64)(unsafe.Pointer(w))
	vector.Prefetch(&words[0], &words[len(words)-1])
}

// losesTie decides between equal floats: by the digits, and then for the earlier line.
func (w *winner) losesTie(e *entrant, notation records.Notation) bool {
	order := notation.Compare(e.value, w.value())
	return order > 0 || order == 0 && e.line < w.line
}

// A ref says where in a set a winner lies: a page, and a word in it. Zero is no winner.
type ref uint64

// refIn returns the ref in the low bits of a word.
func refIn(word uint64) ref { return ref(word & (1<<refBits - 1)) }

const (
	// A ref takes refBits in all, and the word takes wordBits of them.
	refBits, wordBits = 38, 20
	// leastPage counts words, and leastRoom bytes.
	leastPage, leastRoom = 1 << 9, 40
	// lookahead is how many winners a loop prefetches before it needs them.
	lookahead = 16
)

// winners is a set of them. It grows by pages, so nothing is copied as it does,
// and they hold no pointers, so the collector has nothing to trace.
type winners struct {
	pages [][]uint64
	count int
}

func (s *winners) at(r ref) *winner {
	return (*winner)(unsafe.Pointer(&s.pages[r>>wordBits][r&(1<<wordBits-1)]))
}

// offer enters a row in the group whose winner is at r, and returns where the winner is now.
func (s *winners) offer(r ref, e *entrant, notation records.Notation) ref {
	size := len(e.key) + len(e.value) + len(e.row)
	if r == 0 {
		r = s.allot(size, e.key)
		s.count++
	} else if w := s.at(r); e.nearest < w.nearest || e.nearest == w.nearest && !w.losesTie(e, notation) {
		return r
	} else if size > int(w.room) {
		// Growing by a quarter keeps the room that a group leaves behind to a few times its last.
		w.nearest = math.NaN()
		r = s.allot(max(size, int(w.room+w.room/4)), e.key)
	}
	w := s.at(r)
	w.nearest, w.line, w.valueEnd, w.end = e.nearest, e.line, w.keyEnd+uint32(len(e.value)), uint32(size)
	text := w.text()[w.keyEnd:]
	copy(text[copy(text, e.value):], e.row)
	return r
}

// allot sets aside a winner with its key and room for size bytes in all. A little to spare saves most moves.
func (s *winners) allot(size int, key []byte) ref {
	room := max((size+size/16+9)&^7, leastRoom)
	r := s.reserve((winnerSize + room) / 8)
	w := s.at(r)
	w.keyEnd, w.room = uint32(len(key)), uint32(room)
	copy(w.text(), key)
	return r
}

// open makes the set's first page. It starts with a winner that has moved, to take the zero ref.
func (s *winners) open() {
	s.pages = [][]uint64{make([]uint64, (winnerSize+leastRoom)/8, leastPage)}
	*s.at(0) = winner{nearest: math.NaN(), room: leastRoom}
}

func (s *winners) reserve(words int) ref {
	if s.pages == nil {
		s.open()
	}
	last := len(s.pages) - 1
	if page := s.pages[last]; len(page)+words > cap(page) {
		s.pages = append(s.pages, slab.Make[uint64](max(min(4*cap(page), 1<<wordBits), words))[:0])
		last++
	}
	start := len(s.pages[last])
	s.pages[last] = s.pages[last][:start+words]
	return ref(last<<wordBits | start)
}

// all yields the winners in the order in which they lie.
func (s *winners) all() iter.Seq2[ref, *winner] {
	return func(yield func(ref, *winner) bool) {
		for i, page := range s.pages {
			for word := 0; word < len(page); {
				r := ref(i<<wordBits | word)
				w := s.at(r)
				if !math.IsNaN(w.nearest) && !yield(r, w) {
					return
				}
				word += (winnerSize + int(w.room)) / 8
			}
		}
	}
}
