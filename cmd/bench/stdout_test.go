package main

import (
	"context"
	"strings"
	"testing"
)

// stalledPipe interrupts the command at its first write, and holds that write until the test ends.
type stalledPipe struct {
	interrupt func()
	ended     <-chan struct{}
}

func (p stalledPipe) Write(text []byte) (int, error) {
	p.interrupt()
	<-p.ended
	return len(text), nil
}

func TestInterruptLeavesStalledOutput(t *testing.T) {
	for _, args := range []string{"do ticks -", "do groupmax - --key 1 --value Volume"} {
		ctx, cancel := context.WithCancel(t.Context())
		var stderr strings.Builder
		stdin := strings.NewReader("InstrumentID,UpdateTime,Volume\nA,09:00:01,5\n")
		status := run(ctx, stdin, stalledPipe{cancel, t.Context().Done()}, &stderr, strings.Fields(args))
		if status != 1 || !strings.Contains(stderr.String(), "interrupted") {
			t.Errorf("%s: status %d, %q", args, status, stderr.String())
		}
	}
}
