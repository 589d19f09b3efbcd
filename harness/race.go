package harness

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/machine"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A race is one case being timed.
type race struct {
	*runner
	Case
	task         Task
	recordedTask *record.Task
	recorded     *record.Case

	courses  map[int64]*course // by size
	entrants []*entrant
	env      *Env
	// left is what the runs so far have left of the budget.
	left time.Duration
	// later is the time expected for the cases after this one, and end when this one should be over.
	later time.Duration
	end   time.Time
}

// hold runs the race, or what an earlier run left of it.
func (r *race) hold(ctx context.Context) (err error) {
	r.courses, r.env.checks = map[int64]*course{}, nil
	defer func() { err = errors.Join(err, r.closeCourses()) }()
	err = r.enter(ctx)
	if errors.Is(err, ErrUnavailable) {
		for _, result := range r.recorded.Results {
			(&entrant{Result: result}).retire(record.Unavailable, r.scrub(strings.TrimPrefix(err.Error(), ErrUnavailable.Error()+": ")))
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

	for _, c := range r.courses {
		c.stamp = c.files.Stamp()
	}
	defer r.watchLoad()()
	defer r.checkCache()
	r.left, r.end = r.Budget, time.Now().Add(r.timeToRun(r.Count))
	if err := r.firstRound(ctx); err != nil {
		return err
	}
	if err := r.addTwin(ctx); err != nil {
		return err
	}
	if err := r.rounds(ctx); err != nil {
		return err
	}
	return r.profileAll(ctx)
}

// firstRound runs everyone once, simplest first. That run is the warm-up of
// those who can afford one, and until that is known it stands as a sample.
func (r *race) firstRound(ctx context.Context) error {
	for _, e := range r.entrants {
		if len(e.Samples) > 0 {
			e.cost = e.Samples[len(e.Samples)-1].Wall
			r.left -= time.Duration(len(e.Samples)) * e.cost
		}
		var err error
		switch {
		case !e.live():
		case e.Planned == 0 && len(e.Samples) == 0:
			e.NoWarmUp = true
			err = r.sample(ctx, e)
		case !e.NoWarmUp && len(e.Samples) < e.Planned:
			_, err = r.attempt(ctx, e, false) // A resumed run warms up again.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addTwin enters the default strategy, or else the last one, a second time. Each task gets one twin.
func (r *race) addTwin(ctx context.Context) error {
	var original *entrant
	for _, e := range r.entrants {
		if e.Kind == record.Strategy && e.live() && (original == nil || !r.isDefault(original)) {
			original = e
		}
	}
	hasTwin := func(c *record.Case) bool { return c.Result(TwinName) != nil }
	if original == nil || r.tooLongToRepeat(original) || slices.ContainsFunc(r.recordedTask.Cases, hasTwin) {
		return nil
	}
	twin := *original
	twin.Result = &record.Result{
		Name: TwinName, Kind: record.Twin, TwinOf: original.Name,
		Outcome: record.Pending, Slice: original.Slice, NoWarmUp: true,
	}
	r.entrants, r.recorded.Results = append(r.entrants, &twin), append(r.recorded.Results, twin.Result)
	return r.sample(ctx, &twin)
}

// tooLongToRepeat leaves a strategy's twin and profile to a smaller case.
func (r *race) tooLongToRepeat(e *entrant) bool { return e.cost > max(r.Budget/2, 15*time.Second) }

// rounds interleaves the contenders, so that a slow spell of the machine falls on all alike.
func (r *race) rounds(ctx context.Context) error {
	order := rand.New(rand.NewPCG(r.Seed, 0))
	for {
		r.planSamples()
		due := slices.DeleteFunc(slices.Clone(r.entrants), func(e *entrant) bool { return len(e.Samples) >= e.Planned })
		if len(due) == 0 {
			return nil
		}
		order.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
		for _, e := range due {
			if err := r.sample(ctx, e); err != nil {
				return err
			}
		}
	}
}

func (r *race) sample(ctx context.Context, e *entrant) error {
	sample, err := r.attempt(ctx, e, false)
	if err == nil && e.live() {
		e.Outcome, e.Samples = record.OK, append(e.Samples, sample)
	}
	return err
}

// wantsProfile is true for a strategy that no case of the task has profiled yet.
func (r *race) wantsProfile(e *entrant) bool {
	profiled := func(c *record.Case) bool {
		earlier := c.Result(e.Name)
		return earlier != nil && earlier.CPUProfile != nil
	}
	return e.live() && e.Kind == record.Strategy && !r.tooLongToRepeat(e) && !slices.ContainsFunc(r.recordedTask.Cases, profiled)
}

func (r *race) profileAll(ctx context.Context) error {
	for _, e := range r.entrants {
		if r.wantsProfile(e) {
			if _, err := r.attempt(ctx, e, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// mostUnsaved bounds the work that kill -9 can lose. Samples shorter than this
// are saved a few at a time, or saving would take longer than measuring.
const mostUnsaved = 250 * time.Millisecond

// announce saves what has been measured, and tells the observer who runs next.
func (r *race) announce(e *entrant) error {
	r.Observer.Next(e.Name, r.later+max(0, time.Until(r.end)))
	if e.cost > 0 && time.Since(r.saved)+e.cost < mostUnsaved {
		return nil
	}
	return r.save()
}
