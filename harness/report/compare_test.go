package report

import (
	"io"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestGate(t *testing.T) {
	old := reportOf(t, plainCase(timed(best, 100, 10), timed("duckdb", 100, 10)))
	halved := plainCase(timed(best, 100, 10))
	halved.Input.Bytes /= 2
	for name, c := range map[string]struct {
		now         *record.Case
		regressions int
		says        string
	}{
		"the same":             {plainCase(timed(best, 101, 10)), 0, "None over 10% in 1 result"},
		"faster":               {plainCase(timed(best, 50, 10)), 0, "None"},
		"under the limit":      {plainCase(timed(best, 108, 10)), 0, "None"},
		"a slower peer":        {plainCase(timed(best, 100, 10), timed("duckdb", 900, 10)), 0, "None"},
		"a wrong twin":         {plainCase(timed(best, 100, 10), failed("twin", record.Wrong)), 1, "twin is now wrong"},
		"a wrong peer":         {plainCase(timed(best, 100, 10), failed("duckdb", record.Wrong)), 0, "None"},
		"a smaller fixture":    {halved, 1, "another size"},
		"slower":               {plainCase(timed(best, 120, 10)), 1, "is slower: +20.0% (n=6+6)"},
		"slower with the peer": {plainCase(timed(best, 130, 10), timed("duckdb", 130, 10)), 0, "None"},
		"slower than the peer": {plainCase(timed(best, 160, 10), timed("duckdb", 130, 10)), 1, "is slower: +60.0%"},
		"a faster peer":        {plainCase(timed(best, 100, 10), timed("duckdb", 50, 10)), 0, "None"},
		"wrong":                {plainCase(failed(best, record.Wrong)), 1, "is now wrong"},
		"new and wrong":        {plainCase(timed(best, 100, 10), failed(open, record.Crashed)), 1, "is now crashed"},
		"timed out":            {plainCase(failed(best, record.TimedOut)), 1, "missing from the new run: timed out"},
		"left out":             {plainCase(timed(open, 100, 10)), 1, "is missing"},
		"case left out":        {caseOf(record.Params{Cold: true}, timed(best, 100, 10)), 1, "is missing"},
		"another size":         {caseOf(record.Params{Size: mb}, timed(best, 1, 10)), 1, "another size"},
	} {
		t.Run(name, func(t *testing.T) {
			var regressions int
			text := printed(t, func(w io.Writer) (err error) {
				regressions, err = Compare(old, reportOf(t, c.now)).Gate(w, Terminal, 0.10)
				return err
			})
			if wantAll(t, text, c.says); regressions != c.regressions {
				t.Errorf("%d regressions in: %s", regressions, text)
			}
		})
	}
}

func TestGateHeedsWhatTheOldRunKnew(t *testing.T) {
	answering := func(answer string) *record.Result {
		r := timed(best, 100, 10)
		r.Answer = answer
		return r
	}
	for name, c := range map[string]struct {
		before, after *record.Result
		want          int
	}{
		"the same answer":     {answering("a"), answering("a"), 0},
		"another answer":      {answering("a"), answering("b"), 1},
		"still wrong":         {failed(best, record.Wrong), failed(best, record.Wrong), 0},
		"crashed, then wrong": {failed(best, record.Crashed), failed(best, record.Wrong), 1},
		"three samples each":  {few(3, timed(best, 100, 10)), few(3, timed(best, 200, 10)), 1},
	} {
		got, err := Compare(reportOf(t, plainCase(c.before)), reportOf(t, plainCase(c.after))).Gate(io.Discard, Terminal, 0.05)
		if got != c.want || err != nil {
			t.Errorf("%s: %d regressions (%v)", name, got, err)
		}
	}
}

func TestGateOnPairs(t *testing.T) {
	// The machine drifts by far more than the change, so only the pairing can show it.
	drifting := func(name string, factor float64) *record.Result {
		var times []float64
		for i := range 16 {
			times = append(times, factor*float64(100+i*37%200)+float64(i*len(name)%5))
		}
		return taking(name, times...)
	}
	base := drifting("base:"+best, 1)
	for name, c := range map[string]struct {
		base, head  *record.Result
		regressions int
		says        string
	}{
		"the same":           {base, drifting(best, 1), 0, "None over 5% in 1 result"},
		"under the limit":    {base, drifting(best, 1.03), 0, "| 16+16 | **slower** |"},
		"slower":             {base, drifting(best, 1.15), 1, "is slower: +1"},
		"faster":             {base, drifting(best, 0.8), 0, "| 16+16 | **faster** |"},
		"wrong":              {base, failed(best, record.Wrong), 1, "is now wrong"},
		"timed out":          {base, failed(best, record.TimedOut), 1, "timed out"},
		"new since the base": {failed(base.Name, record.Unavailable), drifting(best, 1), 0, "no time could be judged"},
	} {
		t.Run(name, func(t *testing.T) {
			pairs := reportOf(t, plainCase(c.head, c.base)).Paired()
			var regressions int
			text := printed(t, func(w io.Writer) (err error) {
				if err = pairs.Print(w, Markdown); err == nil {
					regressions, err = pairs.Gate(w, Markdown, 0.05)
				}
				return err
			})
			if wantAll(t, text, c.says); regressions != c.regressions {
				t.Errorf("%d regressions in: %s", regressions, text)
			}
		})
	}
}

func TestTheGateDoesNotPassWhatItCouldNotJudge(t *testing.T) {
	stopped := runOf(plainCase(timed(best, 100, 10), timed("base:"+best, 100, 10)))
	stopped.Complete = false
	for want, run := range map[string]*record.Run{
		"--resume": stopped,
		"--count":  runOf(plainCase(few(2, timed(best, 900, 10)), few(2, timed("base:"+best, 100, 10)))),
	} {
		r := load(t, store(t, run))
		for _, c := range []*Comparison{r.Paired(), Compare(r, r)} {
			if _, err := c.Gate(io.Discard, Terminal, 0.05); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error that names %s", err, want)
			}
		}
	}
}

func TestCompareExplainsItself(t *testing.T) {
	old := reportOf(t, plainCase(timed(best, 100, 10), timed(open, 100, 10), few(2, timed(naive, 100, 10))))
	run := runOf(plainCase(timed(best, 101, 10), timed(open, 50, 20), few(2, timed(naive, 900, 10))))
	run.Machine.Go, run.Machine.CPU = "go1.27.0", "Other CPU"
	run.Tasks[0].Cases[0].Input.Fixture = "seed 2"
	wantAll(t, printed(t, func(w io.Writer) error { return Compare(old, load(t, store(t, run))).Print(w, Terminal) }),
		"differ in Go version: go1.26.0, then go1.27.0", "differ in CPU", "The fixture differs",
		"+1.0% 6+6 tie", "-50.0% 6+6 faster +100.0%", "+800.0% 2+2 not known")
}

func TestMachinesSideBySide(t *testing.T) {
	other := runOf(plainCase(timed(best, 300, 10), timed(open, 200, 10), failed("duckdb", record.Unavailable)))
	other.Machine.CPU = "Other CPU"
	dirs := []string{store(t, runOf(plainCase(timed(best, 100, 10), timed(open, 200, 10)))), store(t, other)}
	wantAll(t, printed(t, SideBySide{load(t, dirs[0]), load(t, dirs[1])}.Print),
		"CPU Test CPU Other CPU", "groupmax default read=bufio", "default 102 ms (n=6, rank 1) 308 ms (n=6, rank 2)", "duckdb unavailable")
	larger := reportOf(t, caseOf(record.Params{Size: 1000 * mb}, timed(best, 500, 10)))
	wantAll(t, printed(t, SideBySide{load(t, dirs[0]), larger}.Print), "976 MB/s (n=6, rank 1) 1.95 GB/s (n=6, rank 1)", "The fixture differs")
	if _, err := Load(nil, dirs...); err == nil {
		t.Error("combined the runs of two machines")
	}
}
