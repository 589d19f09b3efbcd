package report

import (
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestTableShowsFiguresTiesAndOutcomes(t *testing.T) {
	c := plainCase(
		timed(naive, 1000, 50), timed(best, 100, 20), timed(open, 101, 10), sliced(mb, few(1, timed(locked, 10, 5))),
		failed("wrongly", record.Wrong), failed("greedy", record.OverMemory), timed("ceiling", 50, 5))
	c.Projection = &record.Projection{Label: "2,000 devices", Factor: 250}
	wantAll(t, printed(t, reportOf(t, c).Print),
		"ceiling 51.2 ms ±2% 1.95 GB/s 20.0× 100%",
		"=1 mmap/open * 102 ms ±2% 976 MB/s 10.0× 50% 205 ms 20.0 MB 25.6 s",
		"=1 bufio/open", "3 bufio/locked 1.02 s",
		"mmap/locked 10.0 ms n=1 100 MB/s slice 20.0 ms 5.00 MB wrongly wrong greedy over memory",
		"2,000 devices, 250× this input. It is a projection")
}

func TestGapsWithinTheNoiseFloorAreTies(t *testing.T) {
	for twin, want := range map[float64]string{100: "2 bufio/open", 120: "=1 bufio/open"} {
		r := reportOf(t, plainCase(timed(best, 100, 20), timed(open, 110, 20), timed("twin", twin, 20)))
		wantAll(t, printed(t, r.Print), want, "Noise floor")
	}
}

func TestJudge(t *testing.T) {
	for name, c := range map[string]struct {
		a, b samples
		want int
	}{
		"apart, four each":       {samples{10, 11, 12, 13}, samples{14, 15, 16, 17}, -1},
		"interleaved":            {samples{10, 12, 14, 16}, samples{11, 13, 15, 17}, 0},
		"identical":              {samples{0, 0, 0, 0}, samples{0, 0, 0, 0}, 0},
		"too few, and close":     {samples{12}, samples{10, 10.5, 11}, 0},
		"too few, but far apart": {samples{30}, samples{10, 10.5, 11}, 1},
		"too few, and overlap":   {samples{10, 11, 40}, samples{30}, 0},
	} {
		if got := judge(c.a, c.b, 1); got != c.want || judge(c.b, c.a, 1) != -c.want {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

func TestParetoFront(t *testing.T) {
	table := reportOf(t, plainCase(timed(best, 100, 50), timed(open, 200, 60), timed(locked, 300, 10), timed(naive, 400, 10))).tables()[0]
	for name, want := range map[string]bool{best: true, open: false, locked: true, naive: false} {
		if table.row(name).onFront() != want {
			t.Errorf("%s on the front: want %v", name, want)
		}
	}
}

func TestUnitsRoundIntoTheNextOne(t *testing.T) {
	for _, c := range [][2]string{
		{formatBytes(999_600), "1.00 MB"}, {formatBytes(999_400), "999 kB"}, {formatBytes(12), "12 B"}, {formatBytes(999.7), "1.00 kB"},
		{formatSeconds(0.9996), "1.00 s"}, {formatSeconds(900), "15.0 min"}, {round("100 MB"), "100 MB"}, {round("2.50 GB"), "2.5 GB"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestSweepNamesWhereTheWinnerChanges(t *testing.T) {
	at := func(workers int, lockedTime, bestTime float64) *record.Case {
		return caseOf(record.Params{Workers: workers}, timed(locked, lockedTime, 10), timed(best, bestTime, 10))
	}
	wantAll(t, printed(t, reportOf(t, at(8, 100, 30), at(1, 100, 150), at(4, 100, 99)).Print),
		"The winner changes between workers 4 and 8, from "+locked+" to "+best)
	wantAll(t, printed(t, reportOf(t, at(1, 100, 101), at(4, 100, 99), at(8, 100, 30)).Print),
		"The winner does not change: of those timed at every step, none clearly beats "+best)
}

func TestSweepOfTheMemoryCap(t *testing.T) {
	r := reportOf(t,
		plainCase(timed(open, 100, 900), timed(best, 200, 50)),
		caseOf(record.Params{Memory: 64 * mb}, failed(open, record.OverMemory), timed(best, 200, 50)))
	wantAll(t, printed(t, r.Print), "bufio/open over memory 102 ms", "between memory 64MB and no cap, from "+best+" to "+open)
}

func TestSweepOfSizeShowsGrowth(t *testing.T) {
	r := reportOf(t,
		caseOf(record.Params{Size: 10 * mb}, timed(naive, 100, 10), timed(best, 10, 10)),
		caseOf(record.Params{Size: 40 * mb}, timed(naive, 1600, 40), timed(best, 40, 10)))
	wantAll(t, printed(t, r.Print), "1.64 s n^2.0 n^1.0", "41.0 ms n^1.0 n^0.0")
}
