package ticks

import (
	"cmp"

	"github.com/bulkbench/bulkbench/strategies/internal/shortlist"
)

// A minute is a finished run with the volume traded in it. The zero minute is none.
type minute struct {
	place
	volume int64
}

// busierFirst orders minutes, and puts the zero minute last.
func busierFirst(a, b minute) int {
	return cmp.Or(cmp.Compare(b.volume, a.volume), cmp.Compare(uint64(a.position-1), uint64(b.position-1)))
}

func (m *minute) keepBusier(other minute) {
	if other.volume >= m.volume && busierFirst(other, *m) < 0 {
		*m = other
	}
}

// scores ranks finished minutes.
type scores struct {
	fromOpen, perInstrument bool

	best *shortlist.List[minute]
	// otherwise is the busiest minute when fromOpen is the other way.
	otherwise minute
}

func newScores(options Options) *scores {
	if !options.PerInstrument {
		options.Top = max(options.Top, 1)
	}
	return &scores{fromOpen: options.FromOpen, perInstrument: options.PerInstrument, best: shortlist.New(options.Top, busierFirst)}
}

func (s *scores) merge(other *scores) {
	for _, m := range other.best.Sorted() {
		s.best.Add(m)
	}
	s.otherwise.keepBusier(other.otherwise)
}

// A history applies the rule to one contract's runs, which must come in file order.
type history struct {
	open run // the minute that the next run may yet continue

	previousClose int64
	busiest       minute // zero until a minute has been scored
}

func (h *history) add(r *run, s *scores) {
	if h.open.position > 0 && r.clock == h.open.clock && r.day == h.open.day {
		h.open.close = max(h.open.close, r.close)
		return
	}
	h.score(s)
	h.open = *r
}

func (h *history) score(s *scores) {
	r, isFirst := &h.open, h.busiest.position == 0
	if r.position == 0 || r.close == 0 && !isFirst {
		return
	}
	volume := r.close - h.previousClose
	otherwise := volume
	if isFirst || volume < 0 {
		volume, otherwise = r.close-r.first, r.close
	}
	if s.fromOpen {
		volume, otherwise = otherwise, volume
	}
	h.previousClose = r.close
	h.busiest.keepBusier(minute{r.place, volume})
	s.otherwise.keepBusier(minute{r.place, otherwise})
	if !s.perInstrument {
		s.best.Add(minute{r.place, volume})
	}
}

func (h *history) finish(s *scores) {
	if h.score(s); s.perInstrument && h.busiest.position > 0 {
		s.best.Add(h.busiest)
	}
}
