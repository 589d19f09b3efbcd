package vector

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"
)

// A Seed picks a hash function. It is random, so that no crafted file makes every key collide.
type Seed struct {
	words [2]uint64
	long  maphash.Seed
}

// NewSeed returns a random seed.
func NewSeed() *Seed { return &Seed{[2]uint64{rand.Uint64(), rand.Uint64()}, maphash.MakeSeed()} }

// A Bucket of a hash table leads from the hashes of up to four keys to their numbers. It fills from the front.
type Bucket = struct {
	// A hash has its lowest bit set, so that zero marks a free place.
	Hashes, IDs [4]uint32
}

// Hash sets the hashes of the first len(hashes) fields. Each tier has a hash function of its own.
func (k *Kernels) Hash(fields Fields, seed *Seed, hashes []uint32) {
	if len(hashes) > 0 {
		k.hash(fields.first(len(hashes)), seed, hashes)
	}
}

// Probe guesses the ID for each hash: that of its first match in buckets[hash>>shift], or else the bucket's first.
func (k *Kernels) Probe(buckets []Bucket, shift uint, hashes, ids []uint32) {
	if len(ids) > 0 {
		k.probe(buckets[:1<<(32-shift)], shift, hashes[:len(ids)], ids)
	}
}

// Match returns the rows whose field differs from the known field that their id numbers, in the
// array of missed, which needs room for all. The known fields have a stride of one, and hold every id.
func (k *Kernels) Match(fields, known Fields, ids, missed []uint32) []uint32 {
	if len(ids) == 0 {
		return missed[:0]
	}
	fields = fields.first(len(ids))
	return missed[:k.match(fields.Data, fields.Bounds, fields.Stride, known.Data, known.Bounds, ids, missed[:len(ids)])]
}

// shortKey is the length of the longest key that the portable kernels take as three words.
const shortKey = 24

// leadingOnes[shortKey-n:] starts with n bytes of ones.
var leadingOnes = [2 * shortKey]byte{
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
	255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
}

func threeWords(text []byte) (a, b, c uint64) {
	text = text[:shortKey]
	return binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:]), binary.LittleEndian.Uint64(text[16:])
}

func hashPortable(fields Fields, seed *Seed, hashes []uint32) {
	const golden = 0x9e3779b97f4a7c15
	for row := range hashes {
		key := fields.Text(row)
		if len(key) > shortKey {
			hashes[row] = uint32(maphash.Bytes(seed.long, key))
			continue
		}
		a, b, c := threeWords(key)
		x, y, z := threeWords(leadingOnes[shortKey-len(key):])
		high, low := bits.Mul64(a&x^seed.words[0], b&y^seed.words[1])
		high, low = bits.Mul64(high^low^golden, c&z^seed.words[1])
		hashes[row] = uint32((high ^ low) * golden >> 32)
	}
}

func probePortable(buckets []Bucket, shift uint, hashes, ids []uint32) {
	for row, hash := range hashes {
		b := &buckets[hash>>(shift&31)]
		ids[row] = b.IDs[bits.TrailingZeros8(Places(b, hash|1))&3]
	}
}

// Places returns a bit for each place in a bucket that holds a value, with no branch.
func Places(b *Bucket, value uint32) uint8 {
	h := &b.Hashes
	return oneIf(h[0] == value) | oneIf(h[1] == value)<<1 | oneIf(h[2] == value)<<2 | oneIf(h[3] == value)<<3
}

func oneIf(condition bool) uint8 {
	if condition {
		return 1
	}
	return 0
}

func matchPortable(data []byte, bounds []uint32, stride int, known []byte, knownBounds, ids, missed []uint32) (count int) {
	for row, id := range ids {
		key, other := data[bounds[row*stride]:bounds[row*stride+1]-1], known[knownBounds[id]:knownBounds[id+1]-1]
		if len(key) > shortKey || len(key) != len(other) {
			if bytes.Equal(key, other) {
				continue
			}
		} else {
			a, b, c := threeWords(key)
			p, q, r := threeWords(other)
			if x, y, z := threeWords(leadingOnes[shortKey-len(key):]); (a^p)&x|(b^q)&y|(c^r)&z == 0 {
				continue
			}
		}
		missed[count] = uint32(row)
		count++
	}
	return count
}
