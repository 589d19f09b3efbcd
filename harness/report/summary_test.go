package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestAnswers(t *testing.T) {
	for want, results := range map[string][]*record.Result{
		"Hot cache: read=mmap is the fastest, at 2.00× the speed of read=bufio. read=mmap 102 ms (n=6), read=bufio 205 ms (n=6), on groupmax wide, 100 MB.": {
			timed(best, 100, 10), timed(open, 200, 10)},
		"Hot cache: read=bufio and read=mmap tie.": {timed(best, 102, 10), timed(open, 100, 10)},
		"not known. A verdict needs 3 samples":     {timed(best, 100, 10), few(2, timed(open, 900, 10))},
		"not known. Noise hides the order":         {taking(best, 100, 110, 400), taking(open, 200, 300, 310)},
	} {
		c := plainCase(append(results, timed(naive, 1, 1))...)
		c.Questions = []record.Question{{Text: "bufio or mmap?", Condition: "hot cache", Strategies: []string{open, best}}}
		wantAll(t, printed(t, reportOf(t, c).PrintSummary), "Answers ======= bufio or mmap? - ", want)
	}
}

func TestSummaryKeepsToItsLinesAndEndsWithWhereToLook(t *testing.T) {
	run := fullRun("duckdb")
	run.Tasks[0].Cases[0].Results = append(run.Tasks[0].Cases[0].Results, failed("polars", record.Unavailable))
	for i := range 80 {
		run.Warnings = append(run.Warnings, record.Warning{Cause: "trouble", Remedy: fmt.Sprint("remedy ", i)})
	}
	dir := store(t, run)
	var out strings.Builder
	if err := load(t, dir).PrintSummary(&out); err != nil || strings.Count(out.String(), "\n") > 100 {
		t.Errorf("%v in:\n%s", err, &out)
	}
	_, end, _ := strings.Cut(out.String(), "more warnings")
	wantAll(t, out.String(), "0.60×", "Missing peers: polars.", "The machine was busy")
	wantAll(t, end, In(dir).HTML, "bench report ", "bench recommend ")
}

func TestARaceOfCommandsHasAWinnerAndNoAdvice(t *testing.T) {
	c := plainCase(timed("grep", 100, 10), timed("awk", 300, 10))
	c.Results[0].Kind, c.Results[1].Kind = record.Command, record.Command
	run := runOf()
	run.Tasks = []*record.Task{{Name: "race", Cases: []*record.Case{c}}}
	dir := store(t, run)
	r := load(t, dir)
	save(t, r, In(dir))
	advice, answered := recommended(t, r, Limits{})
	for _, text := range []string{printed(t, r.Print), contents(t, dir)["REPORT.md"], advice} {
		wantAll(t, text, "is the fastest, at 3.00× the speed of")
		wantNone(t, text, "What to use", "Where we lose", "default")
	}
	if !answered {
		t.Error("reported no answer")
	}
}

func TestAnAnswerUsesTheNamesOfItsQuestion(t *testing.T) {
	const auto = "read=auto/table=open"
	alias := failed(best, record.Same)
	alias.SameAs = auto
	c := plainCase(timed(auto, 100, 10), alias, timed(open, 200, 10))
	c.Questions = []record.Question{{Text: "bufio or mmap?", Strategies: []string{open, best}}}
	run := runOf(c)
	run.Tasks[0].Best = auto
	wantAll(t, printed(t, load(t, store(t, run)).PrintSummary), "read=mmap is the fastest")
}
