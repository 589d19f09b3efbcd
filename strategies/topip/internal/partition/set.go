package partition

import (
	"context"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A set is the partitions of one hash function. While it is being filled, the space's lock guards it.
type set struct {
	space *Space
	seed  address.Seed
	parts []part
	file  *spill.File
}

// A part is a partition: some pages in memory and some pieces on disk, in no order.
type part struct {
	pages  []page
	pieces spill.Chain
	bytes  int64
}

func (s *Space) newSet(parts int) *set {
	return &set{space: s, seed: address.NewSeed(), parts: make([]part, parts)}
}

// pick maps a hash to a number below n.
func pick(hash uint64, n int) int { return int(hash >> 32 * uint64(n) >> 32) }

// store adds a page to a partition. If that is more than the space may keep, it writes some out.
func (s *set) store(d *desk, number int, p page) error {
	space := s.space
	space.mu.Lock()
	to := &s.parts[number]
	to.pages, to.bytes = append(to.pages, p), to.bytes+int64(p.length)
	if space.stored++; space.stored <= space.limit {
		space.mu.Unlock()
		return nil
	}
	owner, victim := s.fullest()
	kept := max(len(victim.pages)-pieceSize/space.pageSize, 0)
	leaving := slices.Clone(victim.pages[kept:])
	victim.pages = victim.pages[:kept]
	var err error
	if owner.file == nil {
		owner.file, err = space.dir.Create()
	}
	file := owner.file
	space.mu.Unlock()

	piece := pieceBuffer(&d.writing)[:spill.LinkSize]
	for _, p := range leaving {
		piece = append(piece, space.bytesOf(p)...)
	}
	space.release(leaving)
	if err != nil {
		return err
	}
	return victim.pieces.Append(file, piece)
}

// fullest returns the partition that makes for the longest write. The sets of
// the first phase give way to each other; a later one may only write its own
// pages, since other workers are reading the rest.
func (s *set) fullest() (owner *set, victim *part) {
	candidates := s.space.sets
	if !slices.Contains(candidates, s) {
		candidates = []*set{s}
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

// read hands do the bytes of a partition, a stretch at a time.
func (s *set) read(ctx context.Context, d *desk, number int, do func(data []byte) error) error {
	p := &s.parts[number]
	for _, page := range p.pages {
		if err := do(s.space.bytesOf(page)); err != nil {
			return err
		}
	}
	if s.file == nil {
		return nil
	}
	return p.pieces.Each(s.file, pieceBuffer(&d.reading), func(data []byte) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return do(data)
	})
}

// drop frees the pages of a partition that will not be read again.
func (s *set) drop(number int) {
	s.space.release(s.parts[number].pages)
	s.parts[number].pages = nil
}
