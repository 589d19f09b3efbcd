package vector

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// InlineKey is the length of the longest key that a [OldSlot] holds whole.
const InlineKey = 24

// A OldSlot of a hash table is half a cache line, and one vector to compare.
type OldSlot = struct {
	// Words holds the key, padded with zeros.
	Words [3]uint64
	// Size is the key's length plus one, so that zero marks a free slot.
	Size, ID uint32
}

// Slots is an open-addressing table with linear probing. Make one with [Kernels.NewSlots].
type Slots struct {
	// All has a power of two of slots, at least one of them free.
	All []OldSlot

	seed [2]uint64 // random, so that no crafted file makes every key collide
	slotKernels
}

type slotKernels struct {
	hash                                func(a, b, c uint64, size uint32, seed *[2]uint64) uint64
	hashes, find, prepare, findPrepared columnKernel
}

type columnKernel func(data []byte, bounds []uint32, stride int, slots []OldSlot, seed *[2]uint64, ids []uint32) (rows int)

// NewSlots returns a table of n free slots.
func (k Kernels) NewSlots(n int) Slots {
	return Slots{All: make([]OldSlot, n), seed: [2]uint64{rand.Uint64(), rand.Uint64()}, slotKernels: k.slots}
}

// Hash returns the hash of a slot's key.
func (t *Slots) Hash(s *OldSlot) uint64 {
	return t.hash(s.Words[0], s.Words[1], s.Words[2], s.Size, &t.seed)
}

// Hashes sets hashes, which must not be empty, to the low half of each field's
// [Slots.Hash]. What it leaves for a field longer than [InlineKey] means nothing.
func (t *Slots) Hashes(fields Fields, hashes []uint32) { t.run(t.hashes, fields, hashes) }

func (t *Slots) run(kernel columnKernel, fields Fields, ids []uint32) int {
	return kernel(fields.Data, fields.Bounds[:(len(ids)-1)*fields.Stride+2], fields.Stride, t.All, &t.seed, ids)
}

// Home returns where the search for a slot's key starts.
func (t *Slots) Home(s *OldSlot) int {
	return int(t.Hash(s) >> homeShift & uint64(len(t.All)-1))
}

// homeShift lets assembly mask a hash straight into a byte offset.
const homeShift = 5

// Lookahead is how many rows ahead a prepared Find prefetches. Its ids need that much capacity to spare.
const Lookahead = 32

// Prepare readies a table that is too large for the cache to find some fields,
// so that their cache misses overlap. It leaves its notes in ids, which must not be empty.
func (t *Slots) Prepare(fields Fields, ids []uint32) { t.run(t.prepare, fields, ids) }

// Find sets ids to the ID of each field's slot, up to the first field that has
// none or is longer than [InlineKey], and returns how many it set. ids must not be empty.
func (t *Slots) Find(fields Fields, ids []uint32, prepared bool) int {
	find := t.find
	if prepared {
		_ = ids[:len(ids)+Lookahead]
		find = t.findPrepared
	}
	return t.run(find, fields, ids)
}

// leading[InlineKey-n:] starts with n bytes of ones.
var leading = [2 * InlineKey]byte{
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
}

// keyWords loads InlineKey bytes at once, and clears those past the key.
func keyWords(text *[InlineKey]byte, length uint32) (a, b, c uint64) {
	mask, order := (*[InlineKey]byte)(leading[InlineKey-length:]), binary.LittleEndian
	return order.Uint64(text[:]) & order.Uint64(mask[:]), order.Uint64(text[8:]) & order.Uint64(mask[8:]), order.Uint64(text[16:]) & order.Uint64(mask[16:])
}

// SlotFor returns the slot that holds a key of up to [InlineKey] bytes, with no ID.
func SlotFor(key []byte) OldSlot {
	if cap(key) < InlineKey {
		key = append(make([]byte, 0, InlineKey), key...)
	}
	a, b, c := keyWords((*[InlineKey]byte)(key[:InlineKey]), uint32(len(key)))
	return OldSlot{Words: [3]uint64{a, b, c}, Size: uint32(len(key) + 1)}
}

func hashSlotPortable(a, b, c uint64, size uint32, seed *[2]uint64) uint64 {
	high, low := bits.Mul64(a^seed[0], (b^seed[1])+c*0x9e3779b97f4a7c15)
	return high ^ low ^ uint64(size)
}

func findPortable(data []byte, bounds []uint32, stride int, slots []OldSlot, seed *[2]uint64, ids []uint32) int {
	for row := range ids {
		start, size := uint(bounds[row*stride]), bounds[row*stride+1]-bounds[row*stride]
		if size-1 > InlineKey {
			return row
		}
		a, b, c := keyWords((*[InlineKey]byte)(data[start:start+InlineKey]), size-1)
		for i := hashSlotPortable(a, b, c, size, seed) >> homeShift; ; i++ {
			s := &slots[i&uint64(len(slots)-1)]
			if s.Words[0] == a && s.Words[1] == b && s.Words[2] == c && s.Size == size {
				ids[row] = s.ID
				break
			}
			if s.Size == 0 {
				return row
			}
		}
	}
	return len(ids)
}

func hashesPortable(data []byte, bounds []uint32, stride int, _ []OldSlot, seed *[2]uint64, hashes []uint32) int {
	for row := range hashes {
		start, size := uint(bounds[row*stride]), bounds[row*stride+1]-bounds[row*stride]
		a, b, c := keyWords((*[InlineKey]byte)(data[start:start+InlineKey]), min(size-1, InlineKey))
		hashes[row] = uint32(hashSlotPortable(a, b, c, size, seed))
	}
	return len(hashes)
}

// touchPortable has no prefetch instruction, so it loads the slots in a loop that no branch depends on.
func touchPortable(data []byte, bounds []uint32, stride int, slots []OldSlot, seed *[2]uint64, ids []uint32) int {
	hashesPortable(data, bounds, stride, slots, seed, ids)
	for row, hash := range ids {
		ids[row] = slots[int(hash>>homeShift)&(len(slots)-1)].ID
	}
	return len(ids)
}
