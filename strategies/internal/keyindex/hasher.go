package keyindex

import (
	"hash/maphash"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Hasher hashes keys as an [Index] does, for tables of other designs. Workers may share one.
type Hasher struct {
	short vector.Slots
	seed  maphash.Seed
}

// NewHasher returns a hasher with random seeds.
func NewHasher() *Hasher { return &Hasher{short: vector.Best().NewSlots(0), seed: maphash.MakeSeed()} }

// Hash returns the hash of one key.
func (h *Hasher) Hash(key []byte) uint32 {
	if len(key) > vector.InlineKey {
		return uint32(maphash.Bytes(h.seed, key))
	}
	return uint32(h.short.Hash(new(vector.SlotFor(key))))
}

// Append appends the hashes of the first n fields, of which there must be at least one.
func (h *Hasher) Append(hashes []uint32, fields *vector.Fields, n int) []uint32 {
	hashes = slices.Grow(hashes, n)[:len(hashes)+n]
	added := hashes[len(hashes)-n:]
	h.short.Hashes(*fields, added)
	for row := range added {
		if key := fields.Text(row); len(key) > vector.InlineKey {
			added[row] = h.Hash(key)
		}
	}
	return hashes
}
