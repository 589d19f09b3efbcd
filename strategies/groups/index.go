package groups

import (
	"bytes"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Numbering gives keys the numbers 0, 1, 2… in order of arrival.
type Numbering interface {
	// Append appends the numbers of the first n keys to ids, and adds the keys that are new.
	Append(ids []uint32, keys *Fields, n int) []uint32
	// Keys returns the keys by number. The caller must not change them.
	Keys() *List
	// Size returns about how many bytes are in use.
	Size() int
	// Reset forgets all keys.
	Reset()
}

// Index is a [Numbering] in an open-addressing table, for up to 4 GiB of keys. It looks up
// a column in three tight loops: hash every key, guess its number, and check the guess.
// Only the keys that fail the check, the new ones above all, are taken one by one.
type Index struct {
	kernels vector.Kernels
	seed    *vector.Seed
	// The search for a hash starts at the slot hash>>shift.
	slots []vector.Slot
	shift uint
	keys  List

	// mostlyNew says that guessing did not pay for the last column.
	mostlyNew      bool
	hashes, missed []uint32
	single         List
}

const (
	firstSlotBits = 8
	// cachedSlots is about as many slots as stay in a core's own cache beside the keys and their state.
	cachedSlots = 1 << 16
)

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{
		kernels: vector.Best(), seed: vector.NewSeed(),
		slots: make([]vector.Slot, 1<<firstSlotBits+vector.SpareSlots), shift: 32 - firstSlotBits,
	}
}

// Len returns the number of keys.
func (x *Index) Len() int { return x.keys.Len() }

// Key returns the key with a number.
func (x *Index) Key(id uint32) []byte {
	return x.keys.Buffer[x.keys.bounds[id] : x.keys.bounds[id+1]-1]
}

// Keys returns the keys by number.
func (x *Index) Keys() *List { return &x.keys }

// Size returns about how many bytes are in use.
func (x *Index) Size() int { return x.keys.Size() + 8*min(len(x.slots), 4*x.Len()) }

// Reset forgets all keys, and keeps the memory.
func (x *Index) Reset() {
	clear(x.slots)
	x.keys.Reset()
}

// ID returns the number of a key, and adds the key if it is new.
func (x *Index) ID(key []byte) uint32 {
	x.single.Reset()
	x.single.Add(key)
	x.hashes = resized(x.hashes, 1)
	x.kernels.Hash(x.single.Fields(), x.seed, x.hashes)
	return x.find(key, x.hashes[0])
}

// Append appends the numbers of the first n keys to ids, and adds the keys that are new.
func (x *Index) Append(ids []uint32, keys *Fields, n int) []uint32 {
	ids = slices.Grow(ids, n)[:len(ids)+n]
	found, before := ids[len(ids)-n:], x.Len()
	x.hashes, x.missed = resized(x.hashes, n), resized(x.missed, n)
	x.kernels.Hash(*keys, x.seed, x.hashes)
	// Where every key is taken singly, this still brings their slots into the cache all at once.
	x.kernels.Probe(x.slots, x.shift, x.hashes, found)
	if x.mostlyNew || before == 0 {
		for row, hash := range x.hashes {
			found[row] = x.find(keys.Text(row), hash)
		}
	} else {
		for _, row := range x.kernels.Match(*keys, x.keys.Fields(), found, x.missed) {
			found[row] = x.find(keys.Text(int(row)), x.hashes[row])
		}
	}
	x.mostlyNew = 4*(x.Len()-before) > 3*n
	return ids
}

// find returns the number of a key, and adds the key if it is new.
func (x *Index) find(key []byte, hash uint32) uint32 {
	slots := x.slots
	for i, last := hash>>(x.shift&31), uint32(len(slots)-vector.SpareSlots-1); ; i = (i + 1) & last {
		slot := &slots[i]
		if slot.Hash == 0 {
			id := uint32(x.Len())
			*slot = vector.Slot{Hash: hash | 1, ID: id}
			x.keys.Add(key)
			// A small table is kept sparse, since there collisions are the cost, and a large one dense, since there memory is.
			if id > last/2 || id > last/8 && last < cachedSlots-1 {
				x.grow()
			}
			return id
		}
		if slot.Hash == hash|1 && bytes.Equal(x.Key(slot.ID), key) {
			return slot.ID
		}
	}
}

// grow doubles the table. The top of a hash picks its slot, so the new slots are written nearly in order.
func (x *Index) grow() {
	x.shift--
	last := ^uint32(0) >> x.shift
	slots := slab.Make[vector.Slot](int(last) + 1 + vector.SpareSlots)
	for _, slot := range x.slots {
		if slot.Hash != 0 {
			i := slot.Hash >> x.shift
			for slots[i].Hash != 0 {
				i = (i + 1) & last
			}
			slots[i] = slot
		}
	}
	x.slots = slots
}
