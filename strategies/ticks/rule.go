package ticks

import (
	"cmp"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/internal/slab"
)

// A minute is a finished bar with the volume traded in it. The zero minute is none.
type minute struct {
	At     label
	Volume int64
}

func busierFirst(a, b minute) int {
	return cmp.Or(cmp.Compare(b.Volume, a.Volume), cmp.Compare(a.At.Position, b.At.Position))
}

func (m *minute) keepBusier(other minute) {
	if other.Volume >= m.Volume && other.At.isSet() && (!m.At.isSet() || busierFirst(other, *m) < 0) {
		*m = other
	}
}

// scores ranks finished minutes.
type scores struct {
	options *Options

	best *groups.Top[minute]
	// least is a volume below which no minute need be offered to best.
	least int64
	// otherwise is the busiest minute when FromOpen is the other way.
	otherwise minute
	trends    trends
	// trend is that of the latest bar's file.
	file  int32
	trend *trend
}

func newScores(options *Options) *scores {
	top := options.Top
	if !options.PerInstrument {
		top = max(top, 1)
	}
	return &scores{options: options, best: groups.NewTop(top, busierFirst), trends: trends{}}
}

func (s *scores) offer(m minute) {
	if m.Volume >= s.least {
		s.best.Offer(m)
		last, _ := s.best.Bar()
		s.least = last.Volume
	}
}

func (s *scores) merge(best []minute, otherwise minute, trends trends) {
	for _, m := range best {
		s.offer(m)
	}
	s.otherwise.keepBusier(otherwise)
	for file, t := range trends {
		s.trends.of(file).add(*t)
	}
}

// A history applies the rule to one contract's bars in a stretch of the input. They must come in file order.
type history struct {
	// Head holds the first two minutes. They are scored last, since an earlier stretch
	// may have begun the first, and so may change what the second is measured from.
	Head []bar
	// Open is the minute that the next bar may yet continue.
	Open bar

	PreviousClose int64
	Busiest       minute
	Counter       counter
}

// historyOf returns a contract's entry in a list by name, which it extends if need be.
func historyOf(list *[]history, contract name) *history {
	for int(contract) >= len(*list) {
		*list = append(slab.Grow(*list, 1), history{})
	}
	return &(*list)[contract]
}

func (h *history) add(b *bar, s *scores) {
	if s.trend == nil || s.file != b.At.File {
		s.file, s.trend = b.At.File, s.trends.of(b.At.File)
	}
	h.Counter.follow(b, s.trend)
	h.extend(b, s)
}

func (h *history) extend(b *bar, s *scores) {
	switch {
	case !h.Open.At.isSet() || b.At.Clock != h.Open.At.Clock || b.At.Day != h.Open.At.Day:
		h.closeMinute(s)
		h.Open = *b
	case s.options.PerTick:
		h.Open.Close = sum(h.Open.Close, b.Close)
	default:
		h.Open.Close = max(h.Open.Close, b.Close)
	}
}

func (h *history) closeMinute(s *scores) {
	b := &h.Open
	isStray := b.Close == 0 && len(h.Head) > 0 && !s.options.PerTick
	if b.At.isSet() && !isStray {
		if len(h.Head) < 2 {
			h.Head = append(h.Head, *b)
		} else {
			h.score(b, b.Close-h.PreviousClose, s)
		}
		h.PreviousClose = b.Close
	}
	b.At.Contract = noName
}

// score is given how far a minute closes above the one before. That is negative after a restart, or if there is none before.
func (h *history) score(b *bar, gain int64, s *scores) {
	volume, otherwise := gain, gain
	switch {
	case s.options.PerTick:
		volume, otherwise = b.Close, b.Close
	case gain < 0 && s.options.FromOpen:
		volume, otherwise = b.Close, b.Close-b.First
	case gain < 0:
		volume, otherwise = b.Close-b.First, b.Close
	}
	h.Busiest.keepBusier(minute{b.At, volume})
	s.otherwise.keepBusier(minute{b.At, otherwise})
	if !s.options.PerInstrument {
		s.offer(minute{b.At, volume})
	}
}

// append adds the history of the next stretch.
func (h *history) append(next *history, s *scores) {
	h.Counter.append(&next.Counter, s.trends)
	for i := range next.Head {
		h.extend(&next.Head[i], s)
		h.closeMinute(s)
	}
	if len(next.Head) == 2 {
		h.PreviousClose = next.PreviousClose
	}
	if h.Busiest.keepBusier(next.Busiest); next.Open.At.isSet() {
		h.extend(&next.Open, s)
	}
}

// finish scores what is left, once the history covers the whole input.
func (h *history) finish(s *scores) {
	h.closeMinute(s)
	h.Counter.finish(s.trends)
	for i := range h.Head {
		gain := int64(-1)
		if i > 0 {
			gain = h.Head[i].Close - h.Head[i-1].Close
		}
		h.score(&h.Head[i], gain, s)
	}
	if s.options.PerInstrument && h.Busiest.At.isSet() {
		s.offer(h.Busiest)
	}
}
