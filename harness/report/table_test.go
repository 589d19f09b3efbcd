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
		"ceiling 51.2 ms ±2% 6 1.95 GB/s 20.0× 100%",
		"=1 default 102 ms ±2% 6 976 MB/s 10.0× 50% 205 ms 20.0 MB 25.6 s",
		"=1 read=bufio", "3 "+naive+" 1.02 s",
		"slice table=locked 10.0 ms 1 100 MB/s 1.02× 20.0 ms 5.00 MB wrongly wrong greedy over memory",
		"2,000 devices, 250× this input. It is a projection")
}

func TestATwinAddsItsSamplesAndSetsTheNoiseFloor(t *testing.T) {
	for twin, want := range map[float64]string{100: "2 read=bufio", 80: "1? read=bufio"} {
		r := reportOf(t, plainCase(timed(best, 100, 20), timed(open, 112, 20), timed("twin", twin, 20)))
		wantAll(t, printed(t, r.Print), want, "Noise floor", "n=12")
	}
}

func TestFewSamplesGiveNoRankAndNoInterval(t *testing.T) {
	text := printed(t, reportOf(t, plainCase(few(5, timed(best, 100, 20)), few(2, timed(open, 10, 20)))).Print)
	wantAll(t, text, "? read=bufio 10.1 ms 2", "1 default 102 ms 5")
	wantNone(t, text, "±", "∞")
}

func TestEqualCodeIsOneRow(t *testing.T) {
	standard, alias := timed(best, 100, 20), failed(open, record.Same)
	standard.Resolved, alias.SameAs = open, best
	r := reportOf(t, plainCase(standard, alias))
	wantAll(t, printed(t, r.Print), "default: the same code as "+open+" ")
	if table := r.results.Tables()[0]; len(table.Rows) != 1 || table.Row(open) != table.Default() {
		t.Errorf("got %d rows", len(table.Rows))
	}
}

func TestMemoryLeavesOutMappedFiles(t *testing.T) {
	peer := timed("polars", 300, 10_000)
	for i := range peer.Samples {
		peer.Samples[i].PeakAnon = 60 * mb
	}
	text := printed(t, reportOf(t, plainCase(timed(best, 100, 20), peer)).Print)
	wantAll(t, text, "polars, which needs 60.0 MB")
	wantNone(t, text, "10.0 GB")
}

func TestParetoFront(t *testing.T) {
	table := reportOf(t, plainCase(timed(best, 100, 50), timed(open, 200, 60), timed(locked, 300, 10), timed(naive, 400, 10))).results.Tables()[0]
	for name, want := range map[string]bool{best: true, open: false, locked: true, naive: false} {
		if table.Row(name).OnFront() != want {
			t.Errorf("%s on the front: want %v", name, want)
		}
	}
}

func TestUnitsRoundIntoTheNextOne(t *testing.T) {
	for _, c := range [][2]string{
		{formatBytes(999_600), "1.00 MB"}, {formatBytes(999_400), "999 kB"}, {formatBytes(12), "12 B"}, {formatBytes(999.7), "1.00 kB"},
		{formatSeconds(0.9996), "1.00 s"}, {formatSeconds(900), "15.0 min"}, {trimZeros("100 MB"), "100 MB"}, {trimZeros("2.50 GB"), "2.5 GB"},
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
		"The winner changes between workers 4 and 8, from table=locked to default")
	wantAll(t, printed(t, reportOf(t, at(1, 100, 101), at(4, 100, 99), at(8, 100, 30)).Print),
		"The winner does not change: of those with enough samples at every step, none is faster than default")
	wantNone(t, printed(t, reportOf(t, at(1, 100, 150), caseOf(record.Params{}, timed(locked, 100, 10), few(2, timed(best, 10, 10)))).Print), "The winner")
}

func TestSweepOfTheMemoryCap(t *testing.T) {
	r := reportOf(t,
		plainCase(timed(open, 100, 900), timed(best, 200, 50)),
		caseOf(record.Params{Memory: 64 * mb}, failed(open, record.OverMemory), timed(best, 200, 50)))
	wantAll(t, printed(t, r.Print), "read=bufio over memory 102 ms", "between memory 64MB and no cap, from default to read=bufio")
}

func TestSweepOfSizeShowsGrowth(t *testing.T) {
	r := reportOf(t,
		caseOf(record.Params{Size: 10 * mb}, timed(naive, 100, 10), timed(best, 10, 10)),
		caseOf(record.Params{Size: 40 * mb}, timed(naive, 1600, 40), timed(best, 40, 10)))
	wantAll(t, printed(t, r.Print), "1.64 s (n=6) size^2.0 size^1.0", "41.0 ms (n=6) size^1.0 size^0.0")
}

func TestANameWithoutAnAxisHasItsLastValue(t *testing.T) {
	run := runOf(plainCase(timed(best, 100, 10), timed(best+"/inflate=serial", 200, 10)))
	run.Tasks[0].Axes = append(run.Tasks[0].Axes, record.Axis{Name: "inflate", Values: []string{"serial", "parallel"}})
	table := load(t, store(t, run)).results.Tables()[0]
	if table.Strategy("inflate=parallel") != table.Default() || table.Strategy("inflate=serial") != table.Rows[1] {
		t.Error("a choice on the optional axis found another row")
	}
}
