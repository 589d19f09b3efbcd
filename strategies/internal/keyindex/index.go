// Package keyindex numbers distinct keys, a column at a time, in an open-addressing table.
package keyindex

import (
	"bytes"
	"hash/maphash"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// cachedSlots is about as many slots as stay in a core's own cache.
const cachedSlots = 1 << 16

// Index gives keys the numbers 0, 1, 2… in order of arrival. A short key lies
// in its slot, so finding it touches no other memory; a long one has its hash there.
type Index struct {
	slots vector.Slots
	seed  maphash.Seed
	text  []byte
	ends  []int // text and ends lay the keys out as vector.Fields do
}

// New returns an empty index.
func New() *Index {
	return &Index{slots: vector.Best().NewSlots(256), seed: maphash.MakeSeed(), ends: []int{0}}
}

// Len returns the number of keys.
func (x *Index) Len() int { return len(x.ends) - 1 }

// Key returns the key with a number.
func (x *Index) Key(id uint32) []byte { return x.text[x.ends[id] : x.ends[id+1]-1] }

// Append appends the numbers of the first n fields to ids, adding the keys that are new.
func (x *Index) Append(ids []uint32, fields *vector.Fields, n int) []uint32 {
	ids = slices.Grow(ids, n+vector.Lookahead)[:len(ids)+n]
	x.lookup(fields, ids[len(ids)-n:])
	return ids
}

func (x *Index) lookup(fields *vector.Fields, ids []uint32) {
	large := len(x.slots.All) >= cachedSlots
	if large && len(ids) > 0 {
		x.slots.Prepare(*fields, ids)
	}
	for row := 0; row < len(ids); row++ {
		if len(fields.Text(row)) <= vector.InlineKey {
			if row += x.slots.Find(fields.From(row), ids[row:], large); row == len(ids) {
				return
			}
		}
		ids[row] = x.ID(fields.Text(row))
	}
}

// ID returns the number of a key, and adds the key if it is new.
func (x *Index) ID(key []byte) uint32 {
	long := len(key) > vector.InlineKey
	want := vector.OldSlot{Size: uint32(len(key) + 1)}
	if long {
		want.Words[0] = maphash.Bytes(x.seed, key)
	} else {
		want = vector.SlotFor(key)
	}
	for i := x.slots.Home(&want); ; i++ {
		s := &x.slots.All[i&(len(x.slots.All)-1)]
		if s.Size == 0 {
			want.ID = uint32(x.Len())
			*s = want
			x.text = append(append(slab.Grow(x.text, len(key)+1+vector.Width), key...), 0)
			x.ends = append(slab.Grow(x.ends, 1), len(x.text))
			x.growIfCrowded()
			return want.ID
		}
		if s.Words[0] == want.Words[0] && s.Words[1] == want.Words[1] && s.Words[2] == want.Words[2] && s.Size == want.Size &&
			(!long || bytes.Equal(x.Key(s.ID), key)) {
			return s.ID
		}
	}
}

// growIfCrowded keeps a small table sparse, since every second probe is a
// mispredicted branch, and a large one dense, since there memory is the cost.
func (x *Index) growIfCrowded() {
	old := x.slots.All
	limit, factor := len(old)*5/8, 2
	if len(old) < cachedSlots {
		limit, factor = len(old)/8, 4
	}
	if x.Len() <= limit {
		return
	}
	slots := slab.Make[vector.OldSlot](factor * len(old))
	x.slots.All = slots
	for o := range old {
		if s := &old[o]; s.Size > 0 {
			i := x.slots.Home(s)
			for slots[i].Size > 0 {
				i = (i + 1) & (len(slots) - 1)
			}
			slots[i] = *s
		}
	}
}
