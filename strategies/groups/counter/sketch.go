package counter

import (
	"math/bits"
	"slices"
)

const leastSketchBits, mostSketchBits = 8, 13

// A sketch sums a partition's keys by hash, which is several times cheaper than
// telling them apart. A key whose slot stays under the ranking's bar cannot rank,
// and in skewed data that soon rules out whole partitions.
type sketch[K Key] struct {
	seed  Seed
	bar   uint64
	shift int
	sums  [1 << mostSketchBits]uint64
	kept  []K
}

// sketchBits returns the size of a sketch that has enough keys in a slot to repay clearing
// and searching it, and whether the bar then stands well above an average slot.
func sketchBits(keys int, bar uint64) (size int, worthwhile bool) {
	size = min(max(bits.Len(uint(keys))-4, leastSketchBits), mostSketchBits)
	return size, keys >= 1<<size && bar > 8+3*uint64(keys>>size)
}

func (s *sketch[K]) reset(size int, bar uint64) {
	s.seed, s.bar, s.shift = NewSeed(), bar, 64-size
	clear(s.slots())
}

func (s *sketch[K]) slots() []uint64 { return s.sums[:1<<(64-s.shift)] }

// add counts each key so many times.
func (s *sketch[K]) add(keys []K, times uint64) error {
	seed, shift := s.seed, s.shift&63
	for _, key := range keys {
		s.sums[Hash(key, seed)>>shift%uint64(len(s.sums))] += times
	}
	return nil
}

// passesAny reports whether any key may reach the bar.
func (s *sketch[K]) passesAny() bool {
	return slices.ContainsFunc(s.slots(), func(sum uint64) bool { return sum >= s.bar })
}

// filter returns the keys that may reach the bar, in memory that its next call reuses.
func (s *sketch[K]) filter(keys []K) []K {
	kept, seed, shift := s.kept[:0], s.seed, s.shift&63
	for _, key := range keys {
		if s.sums[Hash(key, seed)>>shift%uint64(len(s.sums))] >= s.bar {
			kept = append(kept, key)
		}
	}
	s.kept = kept
	return kept
}
