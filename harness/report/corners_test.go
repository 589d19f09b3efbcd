package report

import (
	"io"
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
)

func corner(name string, results ...*record.Result) *record.Case {
	c := plainCase(results...)
	c.Name = name
	return c
}

func storeCorners(t *testing.T, corners ...*record.Case) (dir string) {
	t.Helper()
	run := runOf(corners...)
	run.Shapes = true
	return store(t, run)
}

func TestCornersShareOneTableAndGiveNoAdvice(t *testing.T) {
	text := printed(t, load(t, storeCorners(t,
		corner("tiny", timed(best, 10, 20), few(4, timed("duckdb", 5, 2)), timed("polars", 90, 80)),
		corner("gzip", timed(best, 101, 20), timed("duckdb", 100, 50)),
		corner("crlf", timed(best, 100, 20), timed("duckdb", 300, 50), failed("polars", record.Wrong)),
		corner("no-peer", timed(best, 100, 20), timed(naive, 400, 50)))).Print)
	wantAll(t, text,
		"tiny 100 MB 10.2 ms 20.0 MB duckdb 5.07 ms 2.00 MB 0.50× 6+4 gzip",
		"duckdb 308 ms 50.0 MB 3.00× 6+6 no-peer 100 MB 102 ms 20.0 MB read=bufio/table=locked 410 ms 50.0 MB 4.00× 6+6",
		"crlf: polars: wrong",
		"is faster in these cases: - groupmax corner tiny, 100 MB: the default takes 2.02× as long as duckdb",
		"winner is not known: - groupmax corner gzip")
	wantNone(t, text, "throughput", "What to use", "corner crlf")
}

func TestStrategiesRacedInACornerAreAllShownAndCanBeAskedFor(t *testing.T) {
	r := load(t, storeCorners(t, corner("gzip", timed(best, 200, 20), timed(open, 100, 20), timed("duckdb", 300, 50))))
	wantAll(t, printed(t, r.Print), "1 read=bufio 102 ms")
	for name, want := range map[string]string{"gzip": "Use " + open, "": "timed only corners"} {
		wantAll(t, printed(t, func(w io.Writer) error {
			_, err := r.Recommend(w, Limits{Case: name})
			return err
		}), want)
	}
}

func TestCornersDisplaceNothing(t *testing.T) {
	usual := store(t, fullRun("duckdb"))
	// One corner has the very label of the headline, and the other would extend its sweep.
	corners := storeCorners(t,
		plainCase(timed(best, 900, 10), timed(naive, 1, 1), timed("duckdb", 9, 10)),
		caseOf(record.Params{Workers: 64}, timed(best, 900, 10), timed("duckdb", 2000, 10)))
	advice := func(dirs ...string) string {
		text, _ := recommended(t, load(t, dirs...), Limits{})
		return text
	}
	for _, dirs := range [][]string{{usual, corners}, {corners, usual}} {
		if got := advice(dirs...); got != advice(usual) {
			t.Errorf("corners changed the advice to: %s", got)
		}
		text := printed(t, load(t, dirs...).Print)
		wantAll(t, text, "groupmax corners", "- groupmax wide, 100 MB", "- groupmax corner wide, 100 MB", "contender 1 2 ---")
	}
}
