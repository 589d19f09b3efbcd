package report

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// fullRun has something for every part of a report.
func fullRun(peer string) *record.Run {
	profiled := timed(best, 100, 20)
	profiled.CPUProfile = &record.Profile{Path: "profiles/a b.pprof", Samples: 200, Stacks: map[string]int64{"main.main;x.org/y/z.Scan": 150, "runtime.gc": 50}, Top: []record.Function{{Name: "x.org/y/z.Scan[go.shape.a/b]", Share: 0.5}}}
	run := runOf(
		plainCase(timed(naive, 1000, 50), timed(locked, 300, 20), timed(open, 150, 10), profiled,
			timed(peer, 60, 900), timed("twin", 101, 20), timed("ceiling", 10, 5)),
		caseOf(record.Params{Workers: 1}, timed(best, 200, 10), timed(peer, 900, 900)))
	run.Tasks[0].Cases[0].Questions = []record.Question{{Text: "bufio or mmap?", Condition: "hot cache", Strategies: []string{open, best}}}
	run.Warnings = []record.Warning{{Cause: "the machine was busy", Remedy: "stop other programs"}}
	return run
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func save(t *testing.T, r *Report, f Files) {
	t.Helper()
	if err := r.Save(f); err != nil {
		t.Fatal(err)
	}
}

func TestBothRenderingsTellTheStoryAndRegenerateAnywhere(t *testing.T) {
	var saved [2]map[string]string
	for i := range saved {
		dir := store(t, fullRun("duckdb"))
		save(t, load(t, dir), In(dir))
		saved[i] = contents(t, dir)
	}
	if !maps.Equal(saved[0], saved[1]) {
		t.Error("the same records gave two reports")
	}
	for _, text := range []string{saved[0]["REPORT.md"] + saved[0]["pages/groupmax.md"], saved[0]["report.html"]} {
		wantAll(t, text, "The machine was busy. Stop other programs.", "is the fastest", "What to use", "Where we lose", "1.67×",
			"ranking", "time against memory", "the ladder", "the effect of each axis", "time by workers", "The winner changes",
			"holds here", "flame graph of default", "z.Scan", "go tool pprof -http", "Test CPU")
	}
	for name, svg := range saved[0] {
		if path.Ext(name) == ".svg" {
			wantAll(t, svg, `class="title"`, "groupmax wide", "Test CPU")
		}
	}
}

func TestAThinProfileIsNotShown(t *testing.T) {
	run := fullRun("duckdb")
	run.Tasks[0].Cases[0].Result(best).CPUProfile.Samples = 199
	dir := store(t, run)
	save(t, load(t, dir), In(dir))
	wantNone(t, contents(t, dir)["report.html"], "z.Scan")
}

func TestLinksLeadFromWhereTheReportIsWritten(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "results", "full")
	if err := os.CopyFS(dir, os.DirFS(store(t, fullRun("duckdb")))); err != nil {
		t.Fatal(err)
	}
	published := Files{Markdown: filepath.Join(root, "REPORT.md"), Charts: filepath.Join(root, "results", "charts")}
	save(t, load(t, dir), published)
	if text := contents(t, root)["pages/groupmax.md"]; strings.Contains(text, ".pprof") || !strings.Contains(text, "z.Scan") {
		t.Errorf("without profiles, want the functions and no command:\n%s", text)
	}
	if err := os.CopyFS(dir, fstest.MapFS{"profiles/a b.pprof": {}}); err != nil {
		t.Fatal(err)
	}
	save(t, load(t, dir), published)
	files := contents(t, root)
	wantAll(t, files["REPORT.md"], "](results/charts/", "](results/full/run.json)", "](pages/groupmax.md)")
	wantAll(t, files["pages/groupmax.md"], "'../results/full/profiles/a b.pprof'")
	for _, name := range []string{"REPORT.md", "pages/groupmax.md"} {
		for _, link := range regexp.MustCompile(`\]\(([^#].*)\)`).FindAllStringSubmatch(files[name], -1) {
			if files[path.Join(path.Dir(name), link[1])] == "" {
				t.Errorf("%s: dead link to %s", name, link[1])
			}
		}
	}
}

func TestSaveTouchesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	save(t, load(t, store(t, fullRun("duckdb"))), In(dir))
	mine := filepath.Join(dir, "charts", "mine.svg")
	if err := os.WriteFile(mine, []byte("<svg/>"), 0o666); err != nil {
		t.Fatal(err)
	}
	smaller := reportOf(t, plainCase(timed(best, 100, 10)))
	save(t, smaller, In(dir))
	if err := smaller.Save(Files{HTML: mine}); !errors.Is(err, outfile.ErrExists) {
		t.Errorf("replacing a user's file: %v", err)
	}
	files := contents(t, filepath.Join(dir, "charts"))
	if len(files) != 2 || files["mine.svg"] != "<svg/>" {
		t.Errorf("want one chart and the user's file, got %d files", len(files))
	}
}

func TestLossesToPeersAndToOurOwnAreToldApart(t *testing.T) {
	dir := store(t, runOf(
		plainCase(timed(best, 100, 10), timed("duckdb", 50, 10)),
		caseOf(record.Params{Cold: true}, timed(best, 300, 10), timed(open, 100, 10)),
		caseOf(record.Params{Memory: 5 * mb}, failed(best, record.OverMemory))))
	save(t, load(t, dir), In(dir))
	wantAll(t, contents(t, dir)["REPORT.md"],
		"fails in these cases:\n\n- groupmax wide/memory=5MB, 100 MB: **over memory**.",
		"A peer is faster in these cases:\n\n- groupmax wide, 100 MB: the default takes **2.00×** as long as `duckdb` (102 ms against 51.2 ms, n=6+6).",
		"strategies is faster in these cases:\n\n- groupmax wide/cache=cold, 100 MB: the default takes **3.00×**")
}

func TestCombinedRunsKeepTheLaterCase(t *testing.T) {
	r := load(t, store(t, fullRun("duckdb")), store(t, runOf(plainCase(timed(best, 7, 10)))))
	if tables := r.results.Tables(); len(tables) != 2 || len(tables[0].Rows) != 1 {
		t.Errorf("got %d tables, the first with %d rows", len(tables), len(tables[0].Rows))
	}
	stopped := plainCase(failed(best, record.Pending))
	stopped.Done = false
	if r := load(t, store(t, fullRun("duckdb")), store(t, runOf(stopped))); !r.results.Tables()[0].Done {
		t.Error("an unfinished case replaced a finished one")
	}
}

func TestRunsOfTwoCommitsSayWhichIsWhich(t *testing.T) {
	old := runOf(plainCase(timed(best, 100, 10), timed(open, 50, 10)), corner("short", timed(best, 100, 10), timed("duckdb", 50, 10)))
	later := runOf(caseOf(record.Params{Size: 10 * mb}, timed(best, 5, 10), timed(open, 9, 10)))
	old.Machine.Commit, later.Machine.Commit, later.Date = "aaa", "bbb", later.Date.Add(time.Hour)
	dir := t.TempDir()
	save(t, load(t, store(t, old), store(t, later)), In(dir))
	files := contents(t, dir)
	wantAll(t, files["REPORT.md"], "| groupmax wide | 10.0 MB | `default` |", "| 6 | bbb |", "| 6+6 | aaa |", "groupmax short, 100 MB, commit aaa: the default")
	wantNone(t, files["pages/groupmax.md"], "by size")
}

// A run can stop anywhere, and any contender can fail or lack a figure.
func TestAnyRunCanBeReported(t *testing.T) {
	anyReport := func(rt *rapid.T) *Report {
		run := runOf()
		run.Shapes = rapid.Bool().Draw(rt, "shapes")
		for range rapid.IntRange(0, 4).Draw(rt, "cases") {
			c := caseOf(rapid.SampledFrom([]record.Params{
				{}, {Size: mb}, {Workers: 1}, {Workers: 2}, {Cold: true}, {Memory: 64 * mb}, {Skew: new(0.0)}, {Skew: new(1.5)},
			}).Draw(rt, "params"))
			c.Questions = []record.Question{{Text: "Which?", Strategies: []string{naive, open, best}}}
			c.Side = rapid.Bool().Draw(rt, "side")
			if rapid.Bool().Draw(rt, "unopened") {
				c.Input = record.Input{}
			}
			for _, name := range []string{naive, locked, open, best, "twin", "ceiling", "duckdb", "naive", "base:" + best} {
				if (name == "twin" || name == "base:"+best) && c.Result(best) == nil {
					continue
				}
				ok := few(rapid.IntRange(1, 6).Draw(rt, "n"), timed(name, rapid.Float64Range(1, 50).Draw(rt, "ms"), rapid.Int64Range(0, 2).Draw(rt, "MB")))
				c.Results = append(c.Results, rapid.SampledFrom([][]*record.Result{
					{ok}, {ok}, {}, {failed(name, record.Pending)}, {failed(name, record.OverMemory)}, {sliced(10, timed(name, 1, 1))},
				}).Draw(rt, name)...)
			}
			run.Tasks[0].Cases = append(run.Tasks[0].Cases, c)
		}
		return load(t, store(t, run))
	}
	rapid.Check(t, func(rt *rapid.T) {
		a, b := anyReport(rt), anyReport(rt)
		var out strings.Builder
		out.Write(a.whole(func(*analysis.Run) string { return "." }).HTML())
		out.Write(SideBySide{a, b}.document().HTML())
		_, _ = Compare(a, b).Gate(&out, Terminal, 0) // Many of these runs are too short for it.
		_, adviceErr := a.Recommend(io.Discard, Limits{MaxMemory: mb, Workers: 2, Case: rapid.SampledFrom([]string{"", "wide", "other"}).Draw(rt, "case")})
		if err := errors.Join(Compare(a, b).Print(&out, Terminal), a.PrintSummary(&out), a.Print(&out), adviceErr); err != nil {
			rt.Fatal(err)
		}
		for _, nonsense := range []string{"NaN", "Inf", "∞", "%!"} {
			if at := strings.Index(out.String(), nonsense); at >= 0 {
				rt.Fatalf("printed %s", out.String()[max(at-200, 0):at+len(nonsense)])
			}
		}
	})
}
