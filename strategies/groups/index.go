package groups

import (
	"bytes"
	"math/bits"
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
	seed *vector.Seed
	// The search for a hash starts at the bucket hash>>shift.
	buckets []vector.Bucket
	shift   uint
	growAt  int
	keys    List

	// mostlyNew says that guessing did not pay for the last column.
	mostlyNew      bool
	hashes, missed []uint32
	single         List
}

const firstBucketBits, sparseBuckets = 6, 1 << 13

var kernels = vector.Best()

// NewIndex returns an empty index.
func NewIndex() *Index {
	x := &Index{seed: vector.NewSeed()}
	x.resize(32 - firstBucketBits)
	return x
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
func (x *Index) Size() int { return x.keys.Size() + 32*min(len(x.buckets), x.Len()) }

// Reset forgets all keys, and keeps the memory.
func (x *Index) Reset() {
	clear(x.buckets)
	x.keys.Reset()
}

// ID returns the number of a key, and adds the key if it is new.
func (x *Index) ID(key []byte) uint32 {
	x.single.Reset()
	x.single.Add(key)
	x.hashes = resized(x.hashes, 1)
	kernels.Hash(x.single.Fields(), x.seed, x.hashes)
	return x.find(key, x.hashes[0])
}

// Append appends the numbers of the first n keys to ids, and adds the keys that are new.
func (x *Index) Append(ids []uint32, keys *Fields, n int) []uint32 {
	ids = slices.Grow(ids, n)[:len(ids)+n]
	found, before := ids[len(ids)-n:], x.Len()
	x.hashes, x.missed = resized(x.hashes, n), resized(x.missed, n)
	kernels.Hash(*keys, x.seed, x.hashes)
	large := x.Size() > vector.CacheSize
	if large {
		vector.Prefetch(x.buckets, x.hashes, x.shift)
	}
	if x.mostlyNew || before == 0 {
		for row, hash := range x.hashes {
			found[row] = x.find(keys.Text(row), hash)
		}
	} else {
		if kernels.Probe(x.buckets, x.shift, x.hashes, found); large {
			x.prefetchKeys(found)
		}
		for _, row := range kernels.Match(*keys, x.keys.Fields(), found, x.missed) {
			found[row] = x.find(keys.Text(int(row)), x.hashes[row])
		}
	}
	x.mostlyNew = 4*(x.Len()-before) > 3*n
	return ids
}

func (x *Index) prefetchKeys(ids []uint32) {
	vector.Prefetch(x.keys.bounds, ids, 0)
	bounds, starts := x.keys.bounds, x.missed[:len(ids)]
	for i, id := range ids {
		starts[i] = bounds[id]
	}
	vector.Prefetch(x.keys.Buffer, starts, 0)
}

// find returns the number of a key, and adds the key if it is new. A full bucket overflows into the next.
func (x *Index) find(key []byte, hash uint32) uint32 {
	for i := hash >> (x.shift & 31); ; i = (i + 1) & uint32(len(x.buckets)-1) {
		b := &x.buckets[i]
		for same := vector.Places(b, hash|1); same != 0; same &= same - 1 {
			if id := b.IDs[bits.TrailingZeros8(same)&3]; bytes.Equal(x.Key(id), key) {
				return id
			}
		}
		if id := uint32(x.Len()); put(b, hash|1, id) {
			if x.keys.Add(key); int(id) >= x.growAt {
				x.resize(x.shift - 1)
			}
			return id
		}
	}
}

// put takes a bucket's first free place, if it has one.
func put(b *vector.Bucket, hash, id uint32) bool {
	if b.Hashes[3] != 0 {
		return false
	}
	// A hash has its lowest bit set, so these count the places that are taken.
	at := (b.Hashes[0]&1 + b.Hashes[1]&1 + b.Hashes[2]&1) & 3
	b.Hashes[at], b.IDs[at] = hash, id
	return true
}

// resize moves to a larger table. The top of a hash picks its bucket, so the new ones are written nearly in order.
func (x *Index) resize(shift uint) {
	buckets := slab.Make[vector.Bucket](1 << (32 - shift))
	for _, old := range x.buckets {
		for at := 0; at < len(old.Hashes) && old.Hashes[at] != 0; at++ {
			for i := old.Hashes[at] >> shift; !put(&buckets[i], old.Hashes[at], old.IDs[at]); {
				i = (i + 1) & uint32(len(buckets)-1)
			}
		}
	}
	// A small table is kept sparse, since there overflow is the cost, and a large one half full, since there memory is.
	if x.buckets, x.shift, x.growAt = buckets, shift, 2*len(buckets); len(buckets) < sparseBuckets {
		x.growAt /= 4
	}
}
