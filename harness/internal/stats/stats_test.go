package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestCompare(t *testing.T) {
	mirror := map[Verdict]Verdict{Less: More, More: Less, Tie: Tie, Unknown: Unknown}
	for name, c := range map[string]struct {
		a, b  Sample
		floor float64
		want  Verdict
	}{
		"apart":                  {Sample{10, 11, 12, 13}, Sample{14, 15, 16, 17}, 0, Less},
		"apart, inside floor":    {Sample{100, 101, 102, 103}, Sample{112, 113, 114, 115}, 1.2, Tie},
		"apart by under 5%":      {Sample{1000, 1001, 1002, 1003}, Sample{1040, 1041, 1042, 1043}, 0, Tie},
		"interleaved":            {Sample{10, 12, 14, 16}, Sample{11, 13, 15, 17}, 0, Tie},
		"all zero":               {Sample{0, 0, 0, 0}, Sample{0, 0, 0, 0}, 0, Tie},
		"two, however far":       {Sample{900, 901}, Sample{10, 11, 12, 13, 14, 15}, 0, Unknown},
		"two, however close":     {Sample{10, 10}, Sample{10, 10, 10}, 0, Unknown},
		"three, far apart":       {Sample{30, 31, 32}, Sample{10, 11, 12}, 0, More},
		"three, just apart":      {Sample{112, 113, 114}, Sample{100, 101, 102}, 0, Unknown},
		"three against five":     {Sample{115, 116, 117}, Sample{100, 101, 102, 103, 104}, 0, More},
		"far, but overlapping":   {Sample{10, 11, 40}, Sample{20, 30, 31}, 0, Unknown},
		"far, but inside floor":  {Sample{10, 10, 11, 11}, Sample{14, 14, 15, 15}, 1.5, Unknown},
		"nothing against little": {Sample{0, 0, 0}, Sample{1, 1, 1}, 0, Less},
	} {
		if got := Compare(c.a, c.b, c.floor); got != c.want || Compare(c.b, c.a, c.floor) != mirror[c.want] {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestPairsCancelDrift(t *testing.T) {
	base := []float64{1, 9, 2, 7, 3, 5}
	head := []float64{1.1, 10.8, 2.3, 8.05, 3.45, 5.75}
	// Of six pairs, the signed-rank interval runs from the least ratio to the greatest.
	if c := Pairs(base, head, 1); math.Abs(c.Ratio-1.15)+math.Abs(c.Lo-1.1)+math.Abs(c.Hi-1.2) > 1e-9 {
		t.Errorf("got %+v", c)
	}
	if c := Pairs(base[:5], head, 1); c.Lo != 0 || c.Hi != 0 {
		t.Errorf("five pairs gave an interval: %+v", c)
	}
}

func TestIntervalsOfManyComparisonsHoldTogether(t *testing.T) {
	const trials, comparisons = 400, 8
	random := rand.New(rand.NewPCG(1, 2))
	missed := 0
	for range trials {
		for range comparisons {
			var base, head []float64
			for !Precise(base, head) {
				drift := 1 + random.Float64()
				base = append(base, drift*math.Exp(0.06*random.NormFloat64()))
				head = append(head, drift*math.Exp(0.06*random.NormFloat64()))
			}
			if c := Pairs(base, head, comparisons); c.Lo > 1 || c.Hi < 1 {
				missed++
				break
			}
		}
	}
	if missed == 0 || missed > trials/20 {
		t.Errorf("%d of %d trials missed the true ratio; want a few, and at most 5%%", missed, trials)
	}
}
