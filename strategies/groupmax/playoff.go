package groupmax

import (
	"math"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A playoff merges the winners of several workers. No row is copied: where a
// group has two winners, the loser is struck out of its set.
type playoff struct {
	notation records.Notation
	sets     []*winners
	holders  []holder // by shared group number
}

type holder struct {
	nearest float64
	set, id uint32
}

// enter adds a set. Shared gives each of its groups a number that all sets agree
// on. Nil stands for the set's own numbers.
func (p *playoff) enter(w *winners, shared []uint32) {
	set := uint32(len(p.sets))
	p.sets = append(p.sets, w)
	for id, nearest := range w.values {
		group, challenger := id, holder{nearest, set, uint32(id)}
		if shared != nil {
			group = int(shared[id])
		}
		for group >= len(p.holders) {
			p.holders = append(slab.Grow(p.holders, 1), holder{nearest: math.NaN()})
		}
		h, loser := &p.holders[group], challenger
		if math.IsNaN(h.nearest) {
			*h = challenger
			continue
		}
		if nearest > h.nearest || nearest == h.nearest && p.winsTie(challenger, *h) {
			*h, loser = challenger, *h
		}
		p.sets[loser.set].values[loser.id] = math.NaN()
	}
}

func (p *playoff) winsTie(challenger, h holder) bool {
	c := p.sets[challenger.set].get(challenger.id)
	return c.line > 0 && p.sets[h.set].losesTie(h.id, c.value, c.line, p.notation)
}
