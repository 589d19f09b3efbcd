package report

import (
	"io"
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
)

func recommended(t *testing.T, r *Report, l Limits) (text string, answered bool) {
	t.Helper()
	text = printed(t, func(w io.Writer) (err error) {
		answered, err = r.Recommend(w, l)
		return err
	})
	return text, answered
}

func TestRecommendation(t *testing.T) {
	side := caseOf(record.Params{Workers: 1}, timed(open, 50, 5))
	side.Side = true
	other := plainCase(timed(best, 200, 10), timed(naive, 100, 10))
	other.Name = "short"
	deadly := plainCase(failed(best, record.OverMemory), timed(naive, 100, 10))
	deadly.Name = "huge"
	for name, c := range map[string]struct {
		cases  []*record.Case
		limits Limits
		want   []string
	}{
		"the fastest of ours that is right and whole": {
			cases: []*record.Case{plainCase(timed(best, 100, 90), timed(open, 200, 5), failed(locked, record.Wrong),
				sliced(mb, timed(naive, 1, 1)), timed("duckdb", 50, 1), timed("ceiling", 1, 1))},
			want: []string{"Use " + best + " (the default)", "2.00× as fast as the runner-up", "takes 2.00× as long as the best peer, duckdb", "--strategy " + best, `Strategy: "` + best},
		},
		"the default keeps its place in a tie": {
			cases: []*record.Case{plainCase(timed(naive, 100, 50), timed(best, 104, 90))},
			want:  []string{"Use " + best, "It ties with the runner-up"},
		},
		"and against a gap of a tenth": {
			cases: []*record.Case{plainCase(timed(open, 100, 20), timed(best, 112, 20))},
			want:  []string{"Use " + best},
		},
		"unless another needs under half its memory": {
			cases: []*record.Case{plainCase(timed(best, 100, 90), timed(locked, 101, 20))},
			want:  []string{"Use " + locked, "default needs 90.0 MB", "can starve a worker"},
		},
		"and that is more than a few megabytes": {
			cases: []*record.Case{plainCase(timed(best, 100, 11), timed(naive, 100, 4))},
			want:  []string{"Use " + best},
		},
		"and it does not fall behind elsewhere": {
			cases: []*record.Case{
				plainCase(timed(best, 101, 90), timed(naive, 100, 20)),
				caseOf(record.Params{Keys: 1e6}, timed(best, 100, 20), timed(naive, 900, 20))},
			want: []string{"Use " + best},
		},
		"of several that beat it and tie, the nearest to it": {
			cases: []*record.Case{plainCase(timed(best, 200, 20), timed(naive, 100, 20), timed(open, 102, 20))},
			want:  []string{"Use " + open},
		},
		"never on two samples": {
			cases: []*record.Case{plainCase(timed(best, 900, 90), few(2, timed(naive, 100, 5)))},
			want:  []string{"Use " + best, "It is not known how it compares with the runner-up"},
		},
		"not even the default": {
			cases: []*record.Case{plainCase(few(1, timed(best, 900, 90)), timed(naive, 100, 5))},
			want:  []string{"Keep " + best, "too few to advise on"},
		},
		"nor inside the noise floor": {
			cases: []*record.Case{plainCase(timed(best, 120, 20), timed(open, 111, 20), timed("twin", 145, 20))},
			want:  []string{"Use " + best},
		},
		"within a memory limit, under the cap that was measured": {
			cases: []*record.Case{
				plainCase(timed(best, 100, 900), timed(naive, 900, 10)),
				caseOf(record.Params{Memory: 256 * mb}, timed(best, 150, 200))},
			limits: Limits{MaxMemory: 256 * mb},
			want:   []string{"--strategy " + best + " --memory 256MB", "Memory: 256000000"},
		},
		"a side case is no evidence": {
			cases: []*record.Case{plainCase(timed(best, 100, 20)), side},
			want:  []string{"Use " + best},
		},
		"unless it alone has the workers": {
			cases:  []*record.Case{plainCase(timed(best, 100, 20)), side},
			limits: Limits{Workers: 1},
			want:   []string{"--strategy " + open + " --workers 1"},
		},
		"on a cold cache": {
			cases:  []*record.Case{plainCase(timed(best, 100, 20)), caseOf(record.Params{Cold: true}, timed(best, 900, 20), timed(open, 500, 20))},
			limits: Limits{Cache: "cold"},
			want:   []string{"Use " + open, "cold cache"},
		},
		"by the largest size": {
			cases: []*record.Case{caseOf(record.Params{Size: mb}, timed(naive, 1, 5), timed(best, 2, 5)), plainCase(timed(naive, 900, 5), timed(best, 100, 5))},
			want:  []string{"Use " + best},
		},
		"never one that was wrong in another case": {
			cases: []*record.Case{
				plainCase(timed(best, 100, 20), timed(open, 200, 20)),
				caseOf(record.Params{Keys: 1e6}, failed(best, record.Wrong))},
			want: []string{"Use " + open, "takes 2.00× as long as the default"},
		},
		"nor one whose twin was": {
			cases: []*record.Case{plainCase(timed(best, 100, 20), timed(open, 200, 20), failed("twin", record.Wrong))},
			want:  []string{"Use " + open, "twin is listed as wrong"},
		},
		"saying when no cap enforced the limit": {
			cases:  []*record.Case{plainCase(timed(best, 100, 20))},
			limits: Limits{MaxMemory: 256 * mb},
			want:   []string{"Nothing held it to your limit", "bench run groupmax --memory 256MB"},
		},
		"with the inputs on which it fails": {
			cases: []*record.Case{plainCase(timed(best, 100, 20)), deadly},
			want:  []string{"On huge, use " + naive},
		},
		"with the inputs on which it loses": {
			cases: []*record.Case{plainCase(timed(best, 100, 20)), other},
			want:  []string{"Use " + best, "On short, use " + naive},
		},
	} {
		t.Run(name, func(t *testing.T) {
			text, answered := recommended(t, reportOf(t, c.cases...), c.limits)
			if wantAll(t, text, c.want...); !answered {
				t.Error("reported no answer")
			}
		})
	}
}

func TestRecommendNamesTheRunThatWouldTell(t *testing.T) {
	// That less memory will do on a smaller input, or in a side case, is no answer.
	side := caseOf(record.Params{Keys: 5}, timed(best, 1, 1))
	side.Side = true
	r := reportOf(t, plainCase(timed(best, 100, 20)), caseOf(record.Params{Size: mb}, timed(best, 1, 1)), side)
	for want, limits := range map[string]Limits{
		"bench run groupmax --workers 8 --cache cold": {Workers: 8, Cache: "cold"},
		"resident size of 20.0 MB":                    {MaxMemory: mb},
		"bench run topip":                             {Task: "topip"},
	} {
		text, answered := recommended(t, r, limits)
		if wantAll(t, text, want); answered {
			t.Errorf("%+v: reported an answer", limits)
		}
	}
}

func TestACapThatWasOnlyWatchedIsNoFlag(t *testing.T) {
	run := runOf(caseOf(record.Params{Memory: 256 * mb}, timed(best, 150, 200)))
	run.Tasks[0].Sweeps = nil
	text, _ := recommended(t, load(t, store(t, run)), Limits{})
	wantAll(t, text, "--strategy "+best+" The same")
}

func TestOverviewHasALineForEachTask(t *testing.T) {
	run := runOf(plainCase(timed(best, 100, 20), timed("duckdb", 300, 90)))
	second := runOf(plainCase(timed(open, 200, 10))).Tasks[0]
	second.Name = "ticks"
	run.Tasks = append(run.Tasks, second)
	dir := store(t, run)
	save(t, load(t, dir), In(dir))
	wantAll(t, contents(t, dir)["REPORT.md"],
		"| groupmax wide | 100 MB | `default` | 102 ms | 20.0 MB | **3.00×** | duckdb | 6+6 |", "| ticks wide | 100 MB | `read=bufio` |")
}

func TestAdviceGivesTheCommandThatWasTimed(t *testing.T) {
	own, keyed := plainCase(timed(best, 100, 20)), corner("keyed", timed(best, 200, 20), timed(open, 100, 20))
	own.Args, keyed.Args = []string{"my sales.csv", "--key=shop"}, []string{"keyed.csv", "--key=id"}
	run := runOf(own, keyed)
	run.Own = true
	text, _ := recommended(t, load(t, store(t, run)), Limits{})
	wantAll(t, text, "bench do groupmax 'my sales.csv' --key=shop --strategy "+best, "bench do groupmax keyed.csv --key=id --strategy "+open)
	wantNone(t, text, "data.csv", "groupmax.Options")
}

func TestARecordCannotPutWordsIntoTheCommand(t *testing.T) {
	text, _ := recommended(t, reportOf(t, plainCase(timed("read=a;\u202eecho b", 100, 20))), Limits{})
	wantAll(t, text, "--strategy 'read=a; echo b'")
}
