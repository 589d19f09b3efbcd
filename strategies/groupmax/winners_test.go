package groupmax

import "testing"

func TestGrowingWinnerLeavesLittleBehind(t *testing.T) {
	const longest = 20_000
	var s winners
	s.Grow(1)
	for size := range longest {
		s.replace(0, float64(size), size+1)
	}
	if s.Size() > 7*longest || len(s.of(0)) != longest {
		t.Errorf("a winner of %d bytes takes %d", len(s.of(0)), s.Size())
	}
}
