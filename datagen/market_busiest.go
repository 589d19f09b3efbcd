package datagen

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
)

const (
	// TicksAnswer names the answer that holds what `bench do ticks --top 10` prints.
	TicksAnswer = "ticks.csv"
	// TicksTop is that 10.
	TicksTop = 10
	// TicksPerInstrumentAnswer names the answer for `bench do ticks --per-instrument`.
	TicksPerInstrumentAnswer = "ticks-per-instrument.csv"
)

// busiest works out the answers of ticks by following the rule one tick at a time.
type busiest struct {
	contracts []contractState
	top       []tradedMinute
}

// contractState is one contract's state.
type contractState struct {
	open                  tradedMinute
	first, high, previous int
	best                  tradedMinute
}

type tradedMinute struct {
	contract, minute, volume int
	// firstRow counts from 1, so that 0 is no minute.
	firstRow int64
}

func busierFirst(a, b tradedMinute) int {
	return cmp.Or(cmp.Compare(b.volume, a.volume), cmp.Compare(a.firstRow, b.firstRow))
}

func newBusiest(contracts int) *busiest { return &busiest{contracts: make([]contractState, contracts)} }

func (b *busiest) see(t tick, row int64) {
	c := &b.contracts[t.contract]
	if c.open.firstRow == 0 || c.open.minute != t.minute {
		b.closeMinute(c)
		c.open = tradedMinute{contract: t.contract, minute: t.minute, firstRow: row}
		c.first, c.high = t.volume, t.volume
	}
	c.high = max(c.high, t.volume)
}

func (b *busiest) closeMinute(c *contractState) {
	m, isFirst := c.open, c.best.firstRow == 0
	switch {
	case m.firstRow == 0, c.high == 0 && !isFirst:
		return
	case isFirst, c.high < c.previous:
		m.volume = c.high - c.first
	default:
		m.volume = c.high - c.previous
	}
	c.previous = c.high
	if isFirst || busierFirst(m, c.best) < 0 {
		c.best = m
	}
	if at, _ := slices.BinarySearchFunc(b.top, m, busierFirst); at < TicksTop {
		b.top = slices.Insert(b.top, at, m)
		b.top = b.top[:min(len(b.top), TicksTop)]
	}
}

func (b *busiest) save(answers Answers, f *marketWriter) error {
	var each []tradedMinute
	for i := range b.contracts {
		c := &b.contracts[i]
		if b.closeMinute(c); c.best.firstRow != 0 {
			each = append(each, c.best)
		}
	}
	slices.SortFunc(each, busierFirst)
	list := func(name string, minutes []tradedMinute) error {
		return answers.Save(name, func(w *bufio.Writer) error {
			for _, m := range minutes {
				c, time := f.contract(m.contract), f.calendar.start(m.minute).appendTime(nil)
				fmt.Fprintf(w, "%.5s,%s,%d,%s%s\n", time, c.exchange.name, m.volume, f.out.keyPrefix, c.appendID(nil))
			}
			return nil
		})
	}
	return errors.Join(list(TicksAnswer, b.top), list(TicksPerInstrumentAnswer, each))
}
