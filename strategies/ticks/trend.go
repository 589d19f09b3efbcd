package ticks

import (
	"errors"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// ErrFalling reports a file whose volume is no running total.
var ErrFalling = errors.New("the volume keeps falling")

// A trend counts how the volume moves from each tick of a file to its contract's next.
type trend struct {
	Rises, Falls int64
	// ContractDays counts the trading days of all contracts. The total may restart once in each.
	ContractDays int64
	// FirstFall is a line.
	FirstFall int64
}

func (t *trend) add(more trend) {
	if more.Falls > 0 && (t.Falls == 0 || more.FirstFall < t.FirstFall) {
		t.FirstFall = more.FirstFall
	}
	t.Rises, t.Falls, t.ContractDays = t.Rises+more.Rises, t.Falls+more.Falls, t.ContractDays+more.ContractDays
}

// check refuses falls that restarts and a few stale snapshots do not explain.
// In a file with each tick's own volume, there are about as many falls as rises.
func (t *trend) check() error {
	unexplained := t.Falls - t.ContractDays
	if (unexplained < 2 || 3*unexplained <= t.Rises) && (t.Falls < 2 || t.Rises > 0) {
		return nil
	}
	order := ""
	if t.Falls > 4*t.Rises {
		order = "if the file is newest first, sort it oldest first; "
	}
	return option.Errorf("%w (falls: %d, starting here; rises: %d), so it is no running total; %sif each tick has its own volume, set %v; if the total does restart so often, set %v",
		ErrFalling, t.Falls, t.Rises, order, option.Name("PerTick"), option.Name("RunningTotal"))
}

// trends has a trend for each file, so that the good ones cannot hide a bad one.
type trends map[int32]*trend

func (ts trends) of(file int32) *trend {
	t := ts[file]
	if t == nil {
		t = new(trend)
		ts[file] = t
	}
	return t
}

// A counter follows one contract's running total. It passes over zeros, which may be stray snapshots.
type counter struct {
	// The step to First is counted once it is known what came before.
	First, Last reading
}

// A reading is a total above zero, or none.
type reading struct {
	Total, Line int64
	File        int32
	Day         name
}

func (c *counter) follow(b *bar, t *trend) {
	if b.Close > 0 {
		c.step(reading{b.First, b.At.Line, b.At.File, b.At.Day}, t)
		c.Last.Total, t.Rises = b.Close, t.Rises+b.Rises
	}
}

func (c *counter) step(to reading, t *trend) {
	from := c.Last
	if c.Last = to; from.Total == 0 {
		c.First = to
		return
	}
	if to.File != from.File || to.Day != from.Day {
		t.ContractDays++
	}
	if to.File == from.File && to.Total > from.Total {
		t.Rises++
	} else if to.File == from.File && to.Total < from.Total {
		t.add(trend{Falls: 1, FirstFall: to.Line})
	}
}

func (c *counter) append(next *counter, ts trends) {
	if next.First.Total > 0 {
		c.step(next.First, ts.of(next.First.File))
		c.Last = next.Last
	}
}

func (c *counter) finish(ts trends) {
	if c.First.Total > 0 {
		ts.of(c.First.File).ContractDays++
	}
}
