package blocks

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// errAbandoned never reaches a caller: the earlier block's own error comes first.
var errAbandoned = errors.New("an earlier block failed")

// patience covers the usual wait for a neighbour on another core. Sleeping takes
// longer, and lets a spare worker start a block that pushes this one out of the cache.
const patience = 200 * time.Microsecond

// A turnstile lets numbered blocks through in order.
type turnstile struct {
	turn  atomic.Int64
	cores int64

	mu     sync.Mutex
	moved  sync.Cond
	left   map[int64]departure // blocks that left before their turn
	jammed bool                // the block whose turn it is has failed
}

type departure struct {
	succeeded bool
	do        func() // what the block left to be done in its turn, if anything
}

func newTurnstile() *turnstile {
	t := &turnstile{cores: int64(runtime.GOMAXPROCS(0)), left: map[int64]departure{}}
	t.moved.L = &t.mu
	return t
}

// wait returns once all earlier blocks have left.
func (t *turnstile) wait(block int64) error {
	if t.turn.Load() == block {
		return nil
	}
	for start := time.Now(); block-t.turn.Load() < t.cores && time.Since(start) < patience; {
		if t.turn.Load() == block {
			return nil
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.turn.Load() != block {
		if t.jammed {
			return errAbandoned
		}
		t.moved.Wait()
	}
	return nil
}

// leave must be called for every block, whether or not it waited. Only the first call counts.
func (t *turnstile) leave(block int64, how departure) {
	t.mu.Lock()
	defer t.mu.Unlock()
	turn := t.turn.Load()
	if _, again := t.left[block]; again || block < turn {
		return
	}
	t.left[block] = how
	for ; t.left[turn].succeeded; turn++ {
		if do := t.left[turn].do; do != nil {
			do()
		}
		delete(t.left, turn)
	}
	_, t.jammed = t.left[turn]
	t.turn.Store(turn)
	t.moved.Broadcast()
}

// pass runs do in the block's turn.
func (t *turnstile) pass(block int64, do func() error) error {
	err := t.wait(block)
	if err == nil {
		err = do()
	}
	t.leave(block, departure{succeeded: err == nil})
	return err
}

// later has do run in the block's turn. It waits only if the block is far ahead, which bounds what is pending.
func (t *turnstile) later(block int64, do func()) (err error) {
	if block-t.turn.Load() > 2*t.cores {
		err = t.wait(block)
	}
	t.leave(block, departure{err == nil, do})
	return err
}
