package groupmax

import (
	"bytes"
	"math/bits"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/internal/slab"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// A part of the [shared] table is an open-addressing table with its own lock and winners.
type part struct {
	mu    sync.Mutex
	slots []slot
	winners
	_ [64]byte // keeps the parts' locks on different cache lines
}

// A slot holds the high bits of a key's hash above the ref of its winner. Zero is free.
type slot = uint64

// partBits is how much of a 32-bit hash a slot has no room for. Those low bits choose the part.
const partBits = refBits - 32

func slotOf(hash uint32) slot { return slot(hash>>partBits) << refBits }

// A card is a row on its way to a part.
type card struct {
	// wanted is the slot of the row's key, with no ref. Index is where the search for it stands.
	wanted     slot
	row, index uint32
}

// play offers a hand of rows, unless the part is busy and it is not to wait.
func (p *part) play(hand []card, r *rows, wait bool) bool {
	if wait {
		p.mu.Lock()
	} else if !p.mu.TryLock() {
		return false
	}
	defer p.mu.Unlock() // reading a mapped file that has shrunk panics
	p.makeRoom(len(hand))
	// A row needs its slot and then its winner. Both are asked for well ahead, so that the cache misses overlap.
	for i := -2 * lookahead; i < len(hand); i++ {
		if ahead := i + 2*lookahead; ahead < len(hand) {
			c := &hand[ahead]
			c.index = p.home(c.wanted)
			vector.Prefetch(&p.slots[c.index], &p.slots[c.index])
		}
		if ahead := i + lookahead; ahead >= 0 && ahead < len(hand) {
			c := &hand[ahead]
			c.index = p.probe(c.wanted, c.index)
			p.at(refIn(p.slots[c.index])).prefetch()
		}
		if i >= 0 {
			p.offerRow(hand[i], r)
		}
	}
	return true
}

func (p *part) offerRow(c card, r *rows) {
	row := int(c.row)
	s, w := p.find(c.wanted, c.index, r.key(row))
	if w == nil || r.values[row] >= w.nearest {
		if at := r.offer(row, &p.winners, refIn(*s)); at != 0 {
			*s = c.wanted | slot(at)
		}
	}
}

// home goes by the top of the hash, so that growing writes the new slots nearly in order.
func (p *part) home(s slot) uint32 {
	return uint32((s >> refBits) * uint64(len(p.slots)) >> (64 - refBits))
}

// probe returns the next slot that is free or has the wanted hash.
func (p *part) probe(wanted slot, index uint32) uint32 {
	for slots := p.slots; ; index++ {
		index &= uint32(len(slots) - 1)
		if s := slots[index]; s == 0 || (s^wanted)>>refBits == 0 {
			return index
		}
	}
}

// find returns a key's slot and winner, or a free slot and nil.
func (p *part) find(wanted slot, index uint32, key []byte) (*slot, *winner) {
	for ; ; index++ {
		index = p.probe(wanted, index)
		s := &p.slots[index]
		if *s == 0 {
			return s, nil
		}
		if w := p.at(refIn(*s)); bytes.Equal(w.key(), key) {
			return s, w
		}
	}
}

// makeRoom keeps half of the slots free even if n more groups come.
func (p *part) makeRoom(n int) {
	need := 2 * (p.count + n)
	if need <= len(p.slots) {
		return
	}
	old := p.slots
	p.slots = slab.Make[slot](1 << bits.Len(uint(need)))
	for _, s := range old {
		if s != 0 {
			i := p.home(s)
			for p.slots[i] != 0 {
				i = (i + 1) & uint32(len(p.slots)-1)
			}
			p.slots[i] = s
		}
	}
}
