package counter

import (
	"errors"
	"math/bits"
	"unsafe"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// errFull means that a table is too small for its partition.
var errFull = errors.New("the table is full")

// A table counts the keys of one partition, by linear probing. A count of zero
// marks an empty slot, and the table leaves its memory all zero.
type table[K Key] struct {
	seed  Seed
	slots []Tally[K]
	// used lists the slots that are taken, so that emptying the table does not visit the others.
	used []uint32
}

// mostSlots returns the size of the largest table that memory can hold.
func mostSlots[K Key](memory []byte) int {
	return floorPower(len(memory) / int(unsafe.Sizeof(Tally[K]{})+3))
}

// newTable returns a table whose size is a power of two. It is full at half that.
func newTable[K Key](memory []byte, size int) table[K] {
	slots := slab.As[Tally[K]](memory)[:size]
	return table[K]{NewSeed(), slots, slab.As[uint32](memory[len(slab.Bytes(slots)):])[:0]}
}

// add counts each key so many times.
func (t *table[K]) add(keys []K, times uint64) error {
	for len(keys) > 0 {
		n := min(len(keys), len(t.slots)/4)
		if t.insert(keys[:n], times); len(t.used) > len(t.slots)/2 {
			return errFull
		}
		keys = keys[n:]
	}
	return nil
}

func (t *table[K]) insert(keys []K, times uint64) {
	slots, seed, taken, used := t.slots, t.seed, len(t.used), t.used[:len(t.used)+len(keys)]
	shift := uint(64-bits.TrailingZeros(uint(len(slots)))) & 63
	for _, key := range keys {
		for i := int(Hash(key, seed) >> shift); ; i = (i + 1) & (len(slots) - 1) {
			// Whether a key is new cannot be predicted, so only a collision branches.
			slot := &slots[i]
			empty := int((slot.Count - 1) >> 63)
			if empty|same(slot.Key, key) != 0 {
				slot.Key = key
				slot.Count += times
				used[taken] = uint32(i)
				taken += empty
				break
			}
		}
	}
	t.used = used[:taken]
}

// offerTo offers the keys that reach the bar.
func (t *table[K]) offerTo(r Ranker[K]) {
	bar := r.Bar()
	for _, i := range t.used {
		if slot := &t.slots[i]; slot.Count >= bar {
			r.Offer(slot.Key, slot.Count)
			bar = r.Bar()
		}
	}
}

func (t *table[K]) clear() {
	for _, i := range t.used {
		t.slots[i] = Tally[K]{}
	}
	clear(t.used[:len(t.used)+1]) // insert writes one ahead
}
