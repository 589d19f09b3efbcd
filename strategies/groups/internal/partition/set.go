package partition

import (
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A Set is the partitions of one hash function. It is first filled, and then read.
type Set struct {
	store *Store
	parts []part
	file  *spill.File
	// longest is the size of the longest piece on disk.
	longest int
}

// A part is a partition: some pages and long records in memory, and some pieces on disk, in no order.
type part struct {
	pages  []page
	long   [][]byte
	pieces spill.Chain
	bytes  int64
}

// NewSet returns a set for the first phase of a job, in which no set is read yet.
// Such sets write out each other's pages to make room. Calls must not overlap with others on the store.
func (s *Store) NewSet(parts int) *Set {
	set := s.newSet(parts)
	s.sets = append(s.sets, set)
	return set
}

func (s *Store) newSet(parts int) *Set {
	return &Set{store: s, parts: make([]part, parts), longest: pieceSize}
}

// Subset returns a set into which one worker splits a partition, while others read the rest. It must be closed.
func (s *Set) Subset(parts int) *Set { return s.store.newSet(parts) }

// Close frees the set's disk space.
func (s *Set) Close() {
	s.file.Close()
	s.file = nil
}

// Parts returns the number of partitions.
func (s *Set) Parts() int { return len(s.parts) }

// Size returns the bytes that were put in a partition.
func (s *Set) Size(part int) int64 { return s.parts[part].bytes }

// Put closes the page at an offset, and adds its first length bytes to a partition.
// If that is more than the store may keep, it writes some pages out.
func (s *Set) Put(worker, part, offset, length int) error {
	store := s.store
	store.mu.Lock()
	to := &s.parts[part]
	to.pages, to.bytes = append(to.pages, page{uint32(offset / store.PageSize), uint32(length)}), to.bytes+int64(length)
	if store.stored++; store.stored <= store.limit {
		store.mu.Unlock()
		return nil
	}
	owner, victim := s.fullest()
	kept := max(len(victim.pages)-pieceSize/store.PageSize, 0)
	leaving := slices.Clone(victim.pages[kept:])
	victim.pages = victim.pages[:kept]
	file, err := owner.openFile()
	store.mu.Unlock()

	piece := grown(&store.buffers[worker].writing, pieceSize)[:spill.LinkSize]
	for _, p := range leaving {
		piece = append(piece, store.bytesOf(p)...)
	}
	store.release(leaving)
	if err != nil {
		return err
	}
	return victim.pieces.Append(file, piece)
}

// PutLong adds a record that no page would hold, given in pieces, to a partition.
func (s *Set) PutLong(worker, part int, pieces ...[]byte) error {
	store, to, size := s.store, &s.parts[part], 0
	for _, piece := range pieces {
		size += len(piece)
	}
	store.mu.Lock()
	to.bytes += int64(size)
	if size <= store.LongRoom {
		store.LongRoom -= size
		to.long = append(to.long, slices.Concat(append(pieces, make([]byte, vector.Width))...)[:size])
		store.mu.Unlock()
		return nil
	}
	s.longest = max(s.longest, size)
	file, err := s.openFile()
	store.mu.Unlock()
	if err != nil {
		return err
	}
	record := grown(&store.buffers[worker].writing, size)[:spill.LinkSize]
	for _, piece := range pieces {
		record = append(record, piece...)
	}
	return to.pieces.Append(file, record)
}

// openFile needs the store's lock.
func (s *Set) openFile() (_ *spill.File, err error) {
	if s.file == nil {
		s.file, err = s.store.dir.Create()
	}
	return s.file, err
}

// fullest returns the partition that makes for the longest write.
// A subset may only write its own pages, since other workers are reading the rest.
func (s *Set) fullest() (owner *Set, victim *part) {
	candidates := s.store.sets
	if !slices.Contains(candidates, s) {
		candidates = []*Set{s}
	}
	most := 0
	for _, c := range candidates {
		for i := range c.parts {
			if n := len(c.parts[i].pages); n > most {
				owner, victim, most = c, &c.parts[i], n
			}
		}
	}
	return owner, victim
}

// Read hands do the bytes of a partition, some whole pages or long records at a time.
// Kernels may read past their end.
func (s *Set) Read(ctx context.Context, worker, part int, do func(data []byte) error) error {
	p := &s.parts[part]
	for _, page := range p.pages {
		if err := do(s.store.bytesOf(page)); err != nil {
			return err
		}
	}
	for _, record := range p.long {
		if err := do(record); err != nil {
			return err
		}
	}
	if s.file == nil {
		return nil
	}
	return p.pieces.Each(s.file, grown(&s.store.buffers[worker].reading, s.longest), func(data []byte) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return do(data)
	})
}

// Drop frees the memory of a partition that will not be read again.
func (s *Set) Drop(part int) {
	p := &s.parts[part]
	s.store.release(p.pages)
	p.pages, p.long = nil, nil
}
