package report

import (
	"io"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/internal/analysis"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/record"
)

func TestVerdicts(t *testing.T) {
	task := reportOf(t,
		plainCase(timed(best, 100, 10), timed(open, 101, 10), timed(locked, 300, 100), timed(naive, 10_000, 10),
			few(2, timed("rare", 900, 1)), failed("slow", record.TimedOut), failed("absent", record.Unavailable), sliced(mb, timed("partial", 50, 1))),
		caseOf(record.Params{Size: 10 * mb}, timed(best, 15, 10), timed(locked, 30, 10), timed(naive, 100, 10)),
		caseOf(record.Params{Cold: true}, timed(best, 900, 10), timed(open, 600, 10)),
		caseOf(record.Params{Workers: 1}, timed(best, 200, 5)),
		caseOf(record.Params{Workers: 16}, timed(best, 100, 80)),
		caseOf(record.Params{Memory: 64 * mb}, timed(best, 100, 10), failed(locked, record.OverMemory)),
	).results.Tasks[0]
	for sentence, want := range map[string]analysis.Status{
		"'default' is faster than 'table=locked'":                            analysis.Holds,
		"'table=locked' is faster than 'default'":                            analysis.Refuted,
		"'read=mmap' is faster than 'read=bufio'":                            analysis.TooClose,
		"'read=mmap' is faster than 'read=bufio' with 'cache=cold'":          analysis.Refuted,
		"'read=mmap' is faster than 'read=bufio' with 'case=short*'":         analysis.NotMeasured,
		"'default' is faster than 'table=sharded'":                           analysis.NotMeasured,
		"'default' is at least 2× faster than 'table=locked'":                analysis.Holds,
		"'default' is at least 3× faster than 'table=locked'":                analysis.TooClose,
		"'default' is at least 4× faster than 'table=locked'":                analysis.Refuted,
		"'read=bufio' is within 20% of 'default'":                            analysis.Holds,
		"'default' is within 20% of 'table=locked'":                          analysis.Refuted,
		"'default' uses less memory than 'table=locked'":                     analysis.Holds,
		"'default' is faster than 'peer=SLOW'":                               analysis.Holds,
		"'default' is no faster than 'peer=slow'":                            analysis.Refuted,
		"'default' is faster than 'peer=rare'":                               analysis.NotKnown,
		"'default' is no faster than 'peer=rare'":                            analysis.NotKnown,
		"'default' is faster than 'peer=absent'":                             analysis.NotMeasured,
		"'default' is faster than 'peer=partial'":                            analysis.Holds,
		"'cache=hot' is faster than 'cache=cold'":                            analysis.Holds,
		"'workers=cores' is faster than 'workers=1'":                         analysis.Holds,
		"'workers=max' is no faster than 'workers=cores'":                    analysis.Holds,
		"'workers=max' is no faster than 'workers=min'":                      analysis.Refuted,
		"'workers=max' uses less memory than 'default'":                      analysis.Refuted,
		"'read=bufio/workers=max' is no faster than 'read=bufio'":            analysis.NotMeasured,
		"'table=locked' runs out of memory with 'memory=min'":                analysis.Holds,
		"'default' runs out of memory with 'memory=64MB'":                    analysis.Refuted,
		"'default' finishes with 'memory=min'":                               analysis.Holds,
		"'" + naive + "' takes time that grows faster than the input":        analysis.Holds,
		"'" + naive + "' takes time in proportion to the input":              analysis.Refuted,
		"'default' takes time in proportion to the input":                    analysis.Holds,
		"'default' needs the same memory at any size":                        analysis.Holds,
		"'table=locked' needs memory that grows with the input":              analysis.Holds,
		"'read=bufio' needs memory that grows with the input":                analysis.NotMeasured,
		"'default' needs memory that grows with the input with 'cache=cold'": analysis.NotMeasured,
	} {
		claim, err := lesson.ParseClaim(strings.ReplaceAll(sentence, "'", "`"))
		if err != nil {
			t.Fatal(err)
		}
		if got := task.Check(claim); got.Status != want {
			t.Errorf("%s: got %s, want %s", sentence, got.Status, want)
		}
	}
}

func TestExplainChecksTheLessonsAgainstARun(t *testing.T) {
	r := reportOf(t, plainCase(timed(best, 100, 10)), caseOf(record.Params{Workers: 1}, timed(best, 200, 10)))
	text := printed(t, func(w io.Writer) error { return r.Explain(w, "groupmax") })
	wantAll(t, text, "workers=cores is faster than workers=1. => holds here: 102 ms (workers 2, n=6) against 205 ms (workers 1, n=6) on wide/size=100M", "=> not measured", "bench run groupmax")
}
