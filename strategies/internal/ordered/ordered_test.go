package ordered_test

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/internal/ordered"
)

// backwards takes n turns, and starts a goroutine for each, the last first.
func backwards(s *ordered.Sequence, n int, do func(i int, turn ordered.Turn) error) []error {
	turns, errs := make([]ordered.Turn, n), make([]error, n)
	for i := range turns {
		turns[i] = s.Next()
	}
	var group sync.WaitGroup
	for i, turn := range slices.Backward(turns) {
		group.Go(func() {
			defer turn.Fail()
			errs[i] = do(i, turn)
		})
	}
	group.Wait()
	return errs
}

func TestTurnsComeInOrder(t *testing.T) {
	var s ordered.Sequence
	var got []int
	errs := backwards(&s, 300, func(i int, turn ordered.Turn) error {
		switch i % 3 {
		case 0:
			return turn.Do(t.Context(), func() error { got = append(got, i); return nil })
		case 1:
			return turn.Later(t.Context(), func() { got = append(got, i) })
		}
		turn.Done()
		return nil
	})
	if err := errors.Join(append(errs, s.Drain(t.Context()))...); err != nil || len(got) != 200 || !slices.IsSorted(got) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestFailureStopsOnlyLaterTurns(t *testing.T) {
	errs := backwards(new(ordered.Sequence), 5, func(i int, turn ordered.Turn) error {
		if i == 2 {
			return io.EOF
		}
		return turn.Do(t.Context(), func() error { return nil })
	})
	if want := []error{nil, nil, io.EOF, ordered.ErrEarlierFailed, ordered.ErrEarlierFailed}; !slices.Equal(errs, want) {
		t.Errorf("got %v, want %v", errs, want)
	}
}

func TestCancellationEndsAWait(t *testing.T) {
	var s ordered.Sequence
	first, second := s.Next(), s.Next()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := second.Wait(ctx); !errors.Is(err, context.Canceled) || second.Ready() || !first.Ready() {
		t.Errorf("got %v; the second turn is ready: %v", err, second.Ready())
	}
}
