// Package ordered lets goroutines that work side by side hand on their results in order.
package ordered

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// ErrEarlierFailed ends the wait for a turn that will never come. Report the earlier failure instead.
var ErrEarlierFailed = errors.New("an earlier piece of work failed")

// spinTime covers the usual wait for a neighbour on another core. Sleeping takes
// longer, and lets a spare worker start a block that pushes this one out of the cache.
const spinTime = 200 * time.Microsecond

// A Sequence gives out turns, which come in the order in which they were taken.
// The zero value is ready to use.
type Sequence struct {
	// NoSpin is for more goroutines than cores, where the earlier turn may need the core that a wait would keep busy.
	NoSpin bool

	taken, current atomic.Int64

	mu       sync.Mutex
	ended    map[int64]outcome // the turns that ended before they came
	sleepers map[int64]chan struct{}
	failed   bool // the current turn has failed
}

type outcome struct {
	succeeded bool
	deferred  func()
}

// A Turn is one place in a [Sequence], which several goroutines may wait for. Later turns wait until it
// ends or their context does. Only the first call that ends it counts, so Fail can be deferred.
type Turn struct {
	sequence *Sequence
	number   int64
}

// Next takes the turn after all those taken so far.
func (s *Sequence) Next() Turn { return Turn{s, s.taken.Add(1) - 1} }

// Drain waits until all the turns taken so far are done.
func (s *Sequence) Drain(ctx context.Context) error {
	return s.Next().Do(ctx, func() error { return nil })
}

// Ready reports whether the turn has come.
func (t Turn) Ready() bool { return t.ahead() == 0 }

// ahead counts the turns that must still come before t.
func (t Turn) ahead() int64 { return t.number - t.sequence.current.Load() }

// Wait returns once all earlier turns are done.
func (t Turn) Wait(ctx context.Context) error {
	if t.Ready() || t.spin() {
		return nil
	}
	select {
	case <-t.wakeUp():
	case <-ctx.Done():
		return ctx.Err()
	}
	if !t.Ready() {
		return ErrEarlierFailed
	}
	return nil
}

// spin waits briefly, if all earlier turns may be running on other cores.
func (t Turn) spin() (ready bool) {
	if t.sequence.NoSpin || t.ahead() >= cores() {
		return false
	}
	for start := time.Now(); !ready && time.Since(start) < spinTime; {
		ready = t.Ready()
	}
	return ready
}

var cores = sync.OnceValue(func() int64 { return int64(min(runtime.GOMAXPROCS(0), runtime.NumCPU())) })

// wakeUp returns a channel that is closed when the turn comes, or an earlier one fails.
func (t Turn) wakeUp() <-chan struct{} {
	s, wake := t.sequence, make(chan struct{})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failed || t.Ready() {
		close(wake)
		return wake
	}
	if s.sleepers == nil {
		s.sleepers = map[int64]chan struct{}{}
	}
	if s.sleepers[t.number] == nil { // Several goroutines may wait for one turn.
		s.sleepers[t.number] = wake
	}
	return s.sleepers[t.number]
}

// Done ends the turn, whether or not it has come.
func (t Turn) Done() { t.end(outcome{succeeded: true}) }

// Fail ends the turn so that no later one comes. Earlier turns go on.
func (t Turn) Fail() { t.end(outcome{}) }

// Do waits for the turn, calls do, and ends the turn with its outcome.
func (t Turn) Do(ctx context.Context, do func() error) error {
	err := t.Wait(ctx)
	if err == nil {
		err = do()
	}
	t.end(outcome{succeeded: err == nil})
	return err
}

// Later ends the turn, and has do called when it comes, perhaps by another goroutine.
// It waits only if the turn is far off, which bounds what is pending.
func (t Turn) Later(ctx context.Context, do func()) (err error) {
	if t.ahead() > 2*cores() {
		err = t.Wait(ctx)
	}
	t.end(outcome{err == nil, do})
	return err
}

func (t Turn) end(how outcome) {
	s := t.sequence
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.current.Load()
	if _, again := s.ended[t.number]; again || t.number < current {
		return
	}
	if s.ended == nil {
		s.ended = map[int64]outcome{}
	}
	s.ended[t.number] = how
	for ; s.ended[current].succeeded; current++ {
		if do := s.ended[current].deferred; do != nil {
			do()
		}
		delete(s.ended, current)
	}
	_, s.failed = s.ended[current]
	s.current.Store(current)
	for number, wake := range s.sleepers {
		if s.failed || number <= current {
			close(wake)
			delete(s.sleepers, number)
		}
	}
}
