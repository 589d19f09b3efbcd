package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/internal/machine"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A caseRun is one case being timed.
type caseRun struct {
	*runner
	Case
	task         Task
	recordedTask *record.Task
	recorded     *record.Case

	datasets   map[int64]*dataset // by size
	contenders []*contender
	env        *Env
	// later is the time expected for the cases after this one, and end when this one should be over.
	later time.Duration
	end   time.Time
}

// measure times the case, or what an earlier run left of it.
func (r *caseRun) measure(ctx context.Context) (err error) {
	r.datasets, r.env.checks = map[int64]*dataset{}, nil
	defer func() { err = errors.Join(err, r.closeDatasets()) }()
	err = r.open(ctx)
	if errors.Is(err, ErrUnavailable) {
		for _, result := range r.recorded.Results {
			(&contender{Result: result}).fail(record.Unavailable, r.scrub(strings.TrimPrefix(err.Error(), ErrUnavailable.Error()+": ")))
		}
		return nil
	}
	if err := errors.Join(err, r.env.stopUnwanted()); err != nil {
		return err
	}
	if free, known := machine.FreeDisk(r.Scratch); known && free < r.Disk {
		return fmt.Errorf("it needs %s of disk and %s is free; %s",
			humanize.Bytes(uint64(r.Disk)), humanize.Bytes(uint64(free)), diskRemedy)
	}

	for _, c := range r.datasets {
		c.stamp = c.files.Stamp()
	}
	defer r.watchLoad()()
	defer r.checkCache()
	r.end = time.Now().Add(r.timeToRun(r.Count))
	if err := r.firstRound(ctx); err != nil {
		return err
	}
	if r.plan.selection.Against != "" {
		return r.pairedRounds(ctx)
	}
	r.foldEqualCode()
	if err := r.addTwin(ctx); err != nil {
		return err
	}
	if err := r.rounds(ctx); err != nil {
		return err
	}
	return r.profileAll(ctx)
}

// foldEqualCode keeps one row of the strategies that ran the same code on the same input: the default's, or else the first.
func (r *caseRun) foldEqualCode() {
	strategies := slices.DeleteFunc(slices.Clone(r.contenders), func(e *contender) bool { return e.Kind != record.Strategy || !e.live() })
	for _, e := range strategies {
		equal := slices.DeleteFunc(slices.Clone(strategies), func(other *contender) bool {
			return other.dataset != e.dataset || cmp.Or(other.Resolved, other.Name) != cmp.Or(e.Resolved, e.Name)
		})
		if kept := equal[max(0, slices.IndexFunc(equal, r.isDefault))]; kept != e {
			e.Outcome, e.SameAs, e.Samples, e.NoWarmUp = record.Same, kept.Name, nil, false
		}
	}
}

// addTwin enters the default strategy a second time, once in each task. Failing that it
// takes the last strategy, or in a race of commands alone the first command.
func (r *caseRun) addTwin(ctx context.Context) error {
	var original *contender
	for _, e := range r.contenders {
		switch {
		case !e.live():
		case e.Kind == record.Strategy && (original == nil || !r.isDefault(original)), original == nil && len(r.Strategies) == 0:
			original = e
		}
	}
	hasTwin := func(c *record.Case) bool { return c.Result(TwinName) != nil }
	if original == nil || r.tooLongToRepeat(original) || slices.ContainsFunc(r.recordedTask.Cases, hasTwin) {
		return nil
	}
	twin := &contender{dataset: original.dataset, program: original.program, ours: original.ours, Result: &record.Result{
		Name: TwinName, Kind: record.Twin, TwinOf: original.Name, Outcome: record.Pending, Slice: original.Slice,
	}}
	r.contenders, r.recorded.Results = append(r.contenders, twin), append(r.recorded.Results, twin.Result)
	return r.firstRun(ctx, twin)
}

// tooLongToRepeat leaves a strategy's twin and profile to a smaller case.
func (r *caseRun) tooLongToRepeat(e *contender) bool { return e.cost > max(r.Budget/2, 15*time.Second) }

// mostUnsaved bounds the work that kill -9 can lose. Samples shorter than this
// are saved a few at a time, or saving would take longer than measuring.
const mostUnsaved = 250 * time.Millisecond

// announce saves what has been measured, and tells the observer who runs next.
func (r *caseRun) announce(e *contender) error {
	r.Observer.Next(e.Name, r.later+max(0, time.Until(r.end)))
	if e.cost > 0 && time.Since(r.saved)+e.cost < mostUnsaved {
		return nil
	}
	return r.save()
}
