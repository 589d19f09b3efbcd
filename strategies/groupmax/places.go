package groupmax

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// A place holds enough of a winner to sort it without touching its text.
type place struct {
	order, line uint64
	// where holds the number of the winner's set above its ref, and [blurredBit] above both.
	where uint64
}

// blurredBit marks a place whose value has more digits than its order tells.
const blurredBit = 1 << 63

func (p place) set() uint64 { return p.where &^ blurredBit >> refBits }

// descending maps floats to integers that run the other way.
func descending(value float64) uint64 {
	if value == 0 {
		value = 0 // -0 ties with 0
	}
	b := math.Float64bits(value)
	return b ^ ^uint64(int64(b)>>63)>>1
}

// before returns 1 if p comes before q, and else 0.
func (p place) before(q place) int {
	_, borrow := bits.Sub64(p.line, q.line, 0)
	_, borrow = bits.Sub64(p.order, q.order, borrow)
	return int(borrow)
}

// sortPlaces is a quicksort whose inner loop has no call and no branch, which makes it
// several times as fast as slices.SortFunc. It relies on no two places having the same line.
func sortPlaces(places []place, workers int) {
	var s sorter
	s.spare.Store(int64(workers))
	s.handOff(places)
	s.helpers.Wait()
}

type sorter struct {
	helpers sync.WaitGroup
	spare   atomic.Int64 // workers with nothing to sort
}

// handOff gives places to a spare worker, if there is one.
func (s *sorter) handOff(places []place) bool {
	if s.spare.Add(-1) < 0 {
		s.spare.Add(1)
		return false
	}
	s.helpers.Go(func() {
		s.sort(places)
		s.spare.Add(1)
	})
	return true
}

func (s *sorter) sort(places []place) {
	const short, long = 12, 1 << 13
	for len(places) > short {
		at := partition(places)
		smaller, larger := places[:at], places[at+1:]
		if len(smaller) > len(larger) {
			smaller, larger = larger, smaller
		}
		if len(smaller) < long || !s.handOff(smaller) {
			s.sort(smaller)
		}
		places = larger
	}
	for i, p := range places {
		for ; i > 0 && p.before(places[i-1]) == 1; i-- {
			places[i] = places[i-1]
		}
		places[i] = p
	}
}

// partition moves the median of three random places to where it belongs, with all that come before it on its left.
func partition(places []place) int {
	a, b, c := rand.IntN(len(places)), rand.IntN(len(places)), rand.IntN(len(places))
	if places[b].before(places[a]) == 1 {
		a, b = b, a
	}
	if places[c].before(places[a]) == 1 {
		b = a
	} else if places[c].before(places[b]) == 1 {
		b = c
	}
	last := len(places) - 1
	pivot := places[b]
	places[b] = places[last]
	below := 0
	for i, p := range places[:last] {
		places[i], places[below] = places[below], p
		below += p.before(pivot)
	}
	places[last], places[below] = places[below], pivot
	return below
}
