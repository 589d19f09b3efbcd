package counter

import (
	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// A hashedSet is a set of partitions, with the hash function that picks among them.
type hashedSet struct {
	*partition.Set
	store *partition.Store
	seed  Seed
}

// A scatterer is one worker's way of adding keys to a set. It has a page open for each partition.
type scatterer[K Key] struct {
	set    hashedSet
	worker int
	// next holds the index at which each partition's next key goes, with all the
	// pages seen as one array of keys. At the edge of a page, there is no room.
	next [partition.MaxParts]int
}

func (s *scatterer[K]) add(keys []K) error {
	for {
		added, full := s.addUntilFull(keys)
		if keys = keys[added:]; len(keys) == 0 {
			return nil
		}
		if err := s.closePage(full); err != nil {
			return err
		}
		at := s.set.store.Take() / sizeOf[K]()
		slab.As[K](s.set.store.Memory)[at], s.next[full], keys = keys[0], at+1, keys[1:]
	}
}

// addUntilFull stops at a key whose partition has no room. With no call in the loop, all of it stays in registers.
func (s *scatterer[K]) addUntilFull(keys []K) (added, full int) {
	memory, edge := slab.As[K](s.set.store.Memory), s.set.store.PageSize/sizeOf[K]()-1
	seed, parts := s.set.seed, s.set.Parts()
	for i, key := range keys {
		part := partition.Pick(uint32(Hash(key, seed)>>32), parts) & (partition.MaxParts - 1)
		at := s.next[part]
		if at&edge == 0 {
			return i, part
		}
		memory[at] = key
		s.next[part] = at + 1
	}
	return len(keys), 0
}

// closePage hands a partition its open page, if there is one.
func (s *scatterer[K]) closePage(part int) error {
	end := s.next[part] * sizeOf[K]()
	if end == 0 {
		return nil
	}
	s.next[part] = 0
	start := (end - 1) &^ (s.set.store.PageSize - 1)
	return s.set.Put(s.worker, part, start, end-start)
}

// finish closes all the open pages.
func (s *scatterer[K]) finish() error {
	for part := range s.set.Parts() {
		if err := s.closePage(part); err != nil {
			return err
		}
	}
	return nil
}

// scatterTallies adds counts that were made elsewhere to those of the partitions where their keys belong.
func scatterTallies[K Key](set hashedSet, byPart [][]Tally[K], tallies []Tally[K]) [][]Tally[K] {
	if byPart == nil {
		byPart = make([][]Tally[K], set.Parts())
	}
	for _, t := range tallies {
		if t.Count > 0 {
			part := partition.Pick(uint32(Hash(t.Key, set.seed)>>32), set.Parts())
			byPart[part] = append(byPart[part], t)
		}
	}
	return byPart
}
