package partition

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const (
	sieveBits = 13
	// leastSifted is the number of keys from which sifting repays clearing and searching the sums.
	leastSifted = 4 << sieveBits
)

// A sieve sums a partition's keys by hash, which is several times cheaper than
// telling them apart. A key whose slot stays under the ranking's bar cannot rank,
// and in skewed data that soon rules out whole partitions.
type sieve[K address.Key] struct {
	seed address.Seed
	bar  uint64
	sums [1 << sieveBits]uint64
	kept []K
}

// worthSifting reports whether the bar stands well above an average slot.
func worthSifting(keys int, bar uint64) bool { return bar > 8+3*uint64(keys>>sieveBits) }

func (s *sieve[K]) reset(bar uint64) {
	s.seed, s.bar = address.NewSeed(), bar
	clear(s.sums[:])
}

// add counts each key so many times.
func (s *sieve[K]) add(keys []K, times uint64) error {
	seed := s.seed
	for _, key := range keys {
		s.sums[address.Hash(key, seed)>>(64-sieveBits)] += times
	}
	return nil
}

// passesAny reports whether any key may reach the bar.
func (s *sieve[K]) passesAny() bool {
	return slices.ContainsFunc(s.sums[:], func(sum uint64) bool { return sum >= s.bar })
}

// sift returns the keys that may reach the bar, in memory that its next call reuses.
func (s *sieve[K]) sift(keys []K) []K {
	kept, seed := s.kept[:0], s.seed
	for _, key := range keys {
		if s.sums[address.Hash(key, seed)>>(64-sieveBits)] >= s.bar {
			kept = append(kept, key)
		}
	}
	s.kept = kept
	return kept
}
