package export

import "context"

// line lets goroutines that work side by side take turns, in the order in which they joined it.
// One that fails never ends its turn: the rest leave when their context is cancelled.
type line struct {
	last chan struct{}
}

type turn struct {
	before, own chan struct{}
}

func (l *line) join() turn {
	if l.last == nil {
		l.last = make(chan struct{})
		close(l.last)
	}
	t := turn{l.last, make(chan struct{})}
	l.last = t.own
	return t
}

// drain waits until every turn so far is done.
func (l *line) drain(ctx context.Context) error {
	t := l.join()
	err := t.wait(ctx)
	if err == nil {
		t.done()
	}
	return err
}

func (t turn) wait(ctx context.Context) error {
	_, err := receive(ctx, t.before)
	return err
}

func (t turn) ready() bool {
	select {
	case <-t.before:
		return true
	default:
		return false
	}
}

func (t turn) done() { close(t.own) }

// receive takes a value from c, or the zero value if c is closed, unless ctx ends first.
func receive[T any](ctx context.Context, c <-chan T) (value T, err error) {
	select {
	case value = <-c:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}
