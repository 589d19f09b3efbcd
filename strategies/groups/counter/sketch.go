package counter

import (
	"slices"
)

const (
	sketchBits = 13
	// leastSketched is the number of keys from which a sketch repays clearing and searching the sums.
	leastSketched = 4 << sketchBits
)

// A sketch sums a partition's keys by hash, which is several times cheaper than
// telling them apart. A key whose slot stays under the ranking's bar cannot rank,
// and in skewed data that soon rules out whole partitions.
type sketch[K Key] struct {
	seed Seed
	bar  uint64
	sums [1 << sketchBits]uint64
	kept []K
}

// worthSketching reports whether the bar stands well above an average slot.
func worthSketching(keys int, bar uint64) bool { return bar > 8+3*uint64(keys>>sketchBits) }

func (s *sketch[K]) reset(bar uint64) {
	s.seed, s.bar = NewSeed(), bar
	clear(s.sums[:])
}

// add counts each key so many times.
func (s *sketch[K]) add(keys []K, times uint64) error {
	seed := s.seed
	for _, key := range keys {
		s.sums[Hash(key, seed)>>(64-sketchBits)] += times
	}
	return nil
}

// passesAny reports whether any key may reach the bar.
func (s *sketch[K]) passesAny() bool {
	return slices.ContainsFunc(s.sums[:], func(sum uint64) bool { return sum >= s.bar })
}

// filter returns the keys that may reach the bar, in memory that its next call reuses.
func (s *sketch[K]) filter(keys []K) []K {
	kept, seed := s.kept[:0], s.seed
	for _, key := range keys {
		if s.sums[Hash(key, seed)>>(64-sketchBits)] >= s.bar {
			kept = append(kept, key)
		}
	}
	s.kept = kept
	return kept
}
