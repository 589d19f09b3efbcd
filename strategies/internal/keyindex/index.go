// Package keyindex numbers distinct keys, a column at a time, in an open-addressing table.
package keyindex

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

const (
	// inline is the length of the longest key that a slot holds whole.
	inline = 24
	// cachedSlots is about as many slots as stay in a core's own cache.
	cachedSlots = 1 << 15
)

// A slot is half a cache line. A key of up to inline bytes lies in the words,
// padded with zeros, so finding it touches no other memory. A longer one has its hash there.
type slot struct {
	a, b, c uint64
	size    uint32 // the key's length plus one, so that zero marks a free slot
	id      uint32
}

// Index gives keys the numbers 0, 1, 2… in order of arrival. Make one with [New].
type Index struct {
	slots []slot
	text  []byte
	ends  []int // key id is text[ends[id]:ends[id+1]]

	// Random seeds keep a crafted file from making every key collide.
	seedA, seedB uint64
	seed         maphash.Seed
	touched      uint32
}

// New returns an empty index.
func New() *Index {
	return &Index{slots: make([]slot, 256), ends: []int{0}, seedA: rand.Uint64(), seedB: rand.Uint64(), seed: maphash.MakeSeed()}
}

// Len returns the number of keys.
func (x *Index) Len() int { return len(x.ends) - 1 }

// Key returns the key with a number.
func (x *Index) Key(id uint32) []byte { return x.text[x.ends[id]:x.ends[id+1]] }

func (x *Index) hash(a, b, c uint64) uint64 {
	high, low := bits.Mul64(a^x.seedA, (b^x.seedB)+c*0x9e3779b97f4a7c15)
	return high ^ low
}

// leading[inline-n:] starts with n bytes of ones.
var leading = [2 * inline]byte([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff" + zeros))

const zeros = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

func word(text, mask *[inline]byte, i int) uint64 {
	return binary.LittleEndian.Uint64(text[8*i:]) & binary.LittleEndian.Uint64(mask[8*i:])
}

// Lookup sets ids to the numbers of the first len(ids) fields, adding the keys that are new.
func (x *Index) Lookup(fields *vector.Fields, ids []uint32) {
	const group = 128
	for row := 0; row < len(ids); {
		end := len(ids)
		if len(x.slots) > cachedSlots {
			end = min(end, row+group)
			x.touch(fields.From(row), end-row)
		}
		for row < end {
			if row += x.known(fields.From(row), ids[row:end]); row < end {
				ids[row] = x.ID(fields.Text(row))
				row++
			}
		}
	}
}

// known numbers fields up to the first that is new or long, and returns how many that was.
// It makes no calls, so its variables stay in registers.
func (x *Index) known(fields vector.Fields, ids []uint32) int {
	data, bounds, slots := fields.Data, fields.Bounds, x.slots
	for row := range ids {
		at := row * fields.Stride
		start, size := uint(bounds[at]), bounds[at+1]-bounds[at]
		if size-1 > inline {
			return row
		}
		text, mask := (*[inline]byte)(data[start:start+inline]), (*[inline]byte)(leading[inline-(size-1):])
		a, b, c := word(text, mask, 0), word(text, mask, 1), word(text, mask, 2)
		for i := x.hash(a, b, c); ; i++ {
			s := &slots[i&uint64(len(slots)-1)]
			if s.a == a && s.b == b && s.c == c && s.size == size {
				ids[row] = s.id
				break
			}
			if s.size == 0 {
				return row
			}
		}
	}
	return len(ids)
}

// touch loads the slots of some fields. No branch depends on them, so their
// cache misses overlap instead of being paid one by one in known.
func (x *Index) touch(fields vector.Fields, rows int) {
	var homes [128]uint64
	for row := range rows {
		s := x.slotFor(fields.Text(row))
		homes[row] = x.hash(s.a, s.b, s.c) & uint64(len(x.slots)-1)
	}
	var sum uint32
	for _, home := range homes[:rows] {
		sum += x.slots[home].id
	}
	x.touched = sum
}

func (x *Index) slotFor(key []byte) slot {
	if len(key) > inline {
		return slot{a: maphash.Bytes(x.seed, key), size: uint32(len(key) + 1)}
	}
	if cap(key) < inline {
		key = append(make([]byte, 0, inline), key...)
	}
	text, mask := (*[inline]byte)(key[:inline]), (*[inline]byte)(leading[inline-len(key):])
	return slot{a: word(text, mask, 0), b: word(text, mask, 1), c: word(text, mask, 2), size: uint32(len(key) + 1)}
}

// ID returns the number of a key, and adds the key if it is new.
func (x *Index) ID(key []byte) uint32 {
	want := x.slotFor(key)
	for i := x.hash(want.a, want.b, want.c); ; i++ {
		s := &x.slots[i&uint64(len(x.slots)-1)]
		if s.size == 0 {
			want.id = uint32(x.Len())
			*s = want
			x.text = append(x.text, key...)
			x.ends = append(x.ends, len(x.text))
			x.growIfCrowded()
			return want.id
		}
		if s.a == want.a && s.b == want.b && s.c == want.c && s.size == want.size && (len(key) <= inline || bytes.Equal(x.Key(s.id), key)) {
			return s.id
		}
	}
}

// growIfCrowded keeps a small table sparse, since every second probe is a
// mispredicted branch, and a large one dense, since there memory is the cost.
func (x *Index) growIfCrowded() {
	limit := len(x.slots) * 5 / 8
	if len(x.slots) < cachedSlots {
		limit = len(x.slots) / 16
	}
	if x.Len() <= limit {
		return
	}
	old := x.slots
	x.slots = make([]slot, 2*len(old))
	mask := uint64(len(x.slots) - 1)
	for _, s := range old {
		if s.size > 0 {
			i := x.hash(s.a, s.b, s.c)
			for x.slots[i&mask].size > 0 {
				i++
			}
			x.slots[i&mask] = s
		}
	}
}
