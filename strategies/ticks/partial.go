package ticks

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// A Partial is what a stretch of the input holds. Those of successive stretches merge, also between machines.
type Partial struct {
	options Options
	table   *records.Table
	summary records.Summary
	names   *names
	// contracts is indexed by name.
	contracts []history
	scores    *scores
}

// stored is a [Partial] as it is written. The names of its fields, and of theirs, are part of that format.
type stored struct {
	Names     [][]byte
	Summary   records.Summary
	Contracts []history
	Best      []minute
	Otherwise minute
	Trends    trends
}

// Close releases the input.
func (p *Partial) Close() { p.table.Close() }

// Write stores the partial result for [Partial.Merge]. It is small, so all of it goes to summary.
func (p *Partial) Write(_ context.Context, summary io.Writer, _ []io.Writer, _ bool) error {
	s := stored{Summary: p.summary, Contracts: p.contracts, Best: p.scores.best.Sorted(), Otherwise: p.scores.otherwise, Trends: p.scores.trends}
	for id := range p.names.index.Len() {
		s.Names = append(s.Names, p.names.index.Key(name(id)))
	}
	return gob.NewEncoder(summary).Encode(s)
}

// Merge adds the partial result of the stretch that comes next in the input.
func (p *Partial) Merge(_ context.Context, summary io.Reader, _ []io.Reader) error {
	if summary == nil {
		return nil
	}
	var s stored
	if err := gob.NewDecoder(summary).Decode(&s); err != nil {
		return fmt.Errorf("reading a partial result: %w", err)
	}
	ours := s.rename(p.names)
	for theirs := range s.Contracts[:min(len(s.Contracts), len(ours))] {
		historyOf(&p.contracts, ours[theirs]).append(&s.Contracts[theirs], p.scores)
	}
	p.scores.merge(s.Best, s.Otherwise, s.Trends)
	p.summary.Add(s.Summary)
	return nil
}

// rename gives the names in s the numbers that they have in a list, and returns those.
func (s *stored) rename(list *names) (numbers []name) {
	for _, text := range s.Names {
		numbers = append(numbers, list.number(text))
	}
	rename := func(ids ...*name) {
		for _, id := range ids {
			if int64(*id) < int64(len(numbers)) {
				*id = numbers[*id]
			}
		}
	}
	relabel := func(labels ...*label) {
		for _, l := range labels {
			rename(&l.Contract, &l.Exchange, &l.Day)
		}
	}
	relabel(&s.Otherwise.At)
	for i := range s.Best {
		relabel(&s.Best[i].At)
	}
	for i := range s.Contracts {
		h := &s.Contracts[i]
		relabel(&h.Open.At, &h.Busiest.At)
		rename(&h.Counter.First.Day, &h.Counter.Last.Day)
		for j := range h.Head {
			relabel(&h.Head[j].At)
		}
	}
	return numbers
}

// Result ranks the minutes, once the partial result covers the whole input.
// Line, if not nil, turns the line numbers of a stretch into those of its file.
func (p *Partial) Result(_ context.Context, line func(int64) int64) (*Result, error) {
	if line == nil {
		line = func(n int64) int64 { return n }
	}
	fault := func(file int32, at int64, err error) error {
		return &blocks.LineError{Input: p.table.Inputs.At(int(file)).Name, Line: line(at), Err: err}
	}
	p.summary.Renumber(line)
	if err := p.summary.Check(); err != nil {
		return nil, err
	}
	for i := range p.contracts {
		p.contracts[i].finish(p.scores)
	}
	for _, file := range slices.Sorted(maps.Keys(p.scores.trends)) {
		t := p.scores.trends[file]
		if err := t.check(); err != nil && !p.options.PerTick && !p.options.RunningTotal {
			return nil, fault(file, t.FirstFall, err)
		}
	}
	best, otherwise := p.scores.best.Sorted(), p.scores.otherwise
	if len(best) == 0 {
		return nil, ErrNoTicks
	}
	if best[0].Volume == volumeLimit {
		return nil, fault(best[0].At.File, best[0].At.Line, errTooMuch)
	}
	// An exchange plays no part in the rule, so only those that are reported must be valid text.
	for _, m := range append(slices.Clip(best), otherwise) {
		if m.At.Exchange == invalidName {
			return nil, fault(m.At.File, m.At.Line, blocks.ErrEncoding)
		}
	}
	result := &Result{Summary: p.summary, Strategy: p.options.Strategy, Notices: p.table.Notices(p.summary)}
	for _, m := range best {
		result.Minutes = append(result.Minutes, p.names.spell(m))
	}
	if otherwise.At != best[0].At {
		result.Otherwise = new(p.names.spell(otherwise))
		result.Notices = append(result.Notices, otherWinner(result.Otherwise, p.options.FromOpen))
	}
	return result, nil
}

func otherWinner(m *Minute, fromOpen bool) option.Message {
	how := "with %v, which counts first minutes from zero"
	if fromOpen {
		how = "without %v, counting first minutes from their first tick"
	}
	return option.Messagef(how+", the winner is %s at %s with %d", option.Name("FromOpen"), m.Instrument, m.Time, m.Volume)
}
