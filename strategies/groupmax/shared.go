package groupmax

import (
	"math"
	"math/bits"
	"runtime"

	"github.com/bulkbench/bulkbench/strategies/internal/keyindex"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// shared is one open-addressing table for all workers, made for more groups than
// any cache holds. It is cut into parts with a lock each, which a worker takes once for a batch.
type shared struct {
	hasher *keyindex.Hasher
	parts  []part
}

func newShared(workers int) *shared {
	// With a few parts for each running worker, most are free at any moment.
	running := min(workers, runtime.GOMAXPROCS(0))
	s := &shared{hasher: keyindex.NewHasher(), parts: make([]part, 1<<min(bits.Len(uint(4*running-1)), partBits))}
	for i := range s.parts {
		s.parts[i].open()
	}
	return s
}

func (s *shared) partOf(hash uint32) uint32 { return hash & uint32(len(s.parts)-1) }

// A dealer is one worker's scratch space.
type dealer struct {
	hashes []uint32
	hands  [1 << partBits][]card
}

// patientRounds of asking cover another worker's visit to a part. Sleeping takes longer.
const patientRounds = 2000

// add deals a batch's rows out to their parts. It passes over a busy part, and comes back to it.
func (s *shared) add(d *dealer, r *rows) {
	d.hashes = s.hasher.Append(d.hashes[:0], &r.Columns[keyColumn].Fields, r.Len)
	for row, hash := range d.hashes {
		if hand := &d.hands[s.partOf(hash)]; !math.IsNaN(r.values[row]) {
			*hand = append(*hand, card{wanted: slotOf(hash), row: uint32(row)})
		}
	}
	for round, left := 0, true; left; round++ {
		left = false
		for i, hand := range d.hands[:len(s.parts)] {
			if len(hand) > 0 && s.parts[i].play(hand, r, round > patientRounds) {
				d.hands[i] = hand[:0]
			}
			left = left || len(d.hands[i]) > 0
		}
	}
}

// absorb offers all of another set's winners.
func (s *shared) absorb(other *winners, notation records.Notation) {
	for _, w := range other.all() {
		e, hash := w.entrant(), s.hasher.Hash(w.key())
		p, wanted := &s.parts[s.partOf(hash)], slotOf(hash)
		p.mu.Lock()
		p.makeRoom(1)
		found, _ := p.find(wanted, p.home(wanted), e.key)
		*found = wanted | slot(p.offer(refIn(*found), &e, notation))
		p.mu.Unlock()
	}
}

func (s *shared) sets() []*winners {
	sets := make([]*winners, len(s.parts))
	for i := range s.parts {
		sets[i] = &s.parts[i].winners
	}
	return sets
}
