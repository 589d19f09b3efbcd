package report

import (
	"io"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

func TestVerdicts(t *testing.T) {
	task := reportOf(t,
		plainCase(timed(best, 100, 10), timed(open, 101, 10), timed(locked, 300, 100), timed(naive, 10_000, 10),
			failed("slow", record.TimedOut), failed("absent", record.Unavailable), sliced(mb, timed("partial", 50, 1))),
		caseOf(record.Params{Size: 10 * mb}, timed(best, 15, 10), timed(locked, 30, 10), timed(naive, 100, 10)),
		caseOf(record.Params{Cold: true}, timed(best, 900, 10), timed(open, 600, 10)),
		caseOf(record.Params{Workers: 1}, timed(best, 200, 5)),
		caseOf(record.Params{Workers: 16}, timed(best, 100, 80)),
		caseOf(record.Params{Memory: 64 * mb}, timed(best, 100, 10), failed(locked, record.OverMemory)),
	).tasks[0]
	for sentence, want := range map[string]verdict{
		"'default' is faster than 'table=locked'":                            holds,
		"'table=locked' is faster than 'default'":                            refuted,
		"'read=mmap' is faster than 'read=bufio'":                            tooClose,
		"'read=mmap' is faster than 'read=bufio' with 'cache=cold'":          refuted,
		"'read=mmap' is faster than 'read=bufio' with 'case=short*'":         notMeasured,
		"'default' is faster than 'table=sharded'":                           notMeasured,
		"'default' is at least 2× faster than 'table=locked'":                holds,
		"'default' is at least 3× faster than 'table=locked'":                tooClose,
		"'default' is at least 4× faster than 'table=locked'":                refuted,
		"'read=bufio' is within 20% of 'default'":                            holds,
		"'default' is within 20% of 'table=locked'":                          refuted,
		"'default' uses less memory than 'table=locked'":                     holds,
		"'default' is faster than 'peer=SLOW'":                               holds,
		"'default' is no faster than 'peer=slow'":                            refuted,
		"'default' is faster than 'peer=absent'":                             notMeasured,
		"'default' is faster than 'peer=partial'":                            holds,
		"'cache=hot' is faster than 'cache=cold'":                            holds,
		"'workers=cores' is faster than 'workers=1'":                         holds,
		"'workers=max' is no faster than 'workers=cores'":                    holds,
		"'workers=max' is no faster than 'workers=min'":                      refuted,
		"'workers=max' uses less memory than 'default'":                      refuted,
		"'read=bufio/workers=max' is no faster than 'read=bufio'":            notMeasured,
		"'table=locked' runs out of memory with 'memory=min'":                holds,
		"'default' runs out of memory with 'memory=64MB'":                    refuted,
		"'default' finishes with 'memory=min'":                               holds,
		"'" + naive + "' takes time that grows faster than the input":        holds,
		"'" + naive + "' takes time in proportion to the input":              refuted,
		"'default' takes time in proportion to the input":                    holds,
		"'default' needs the same memory at any size":                        holds,
		"'table=locked' needs memory that grows with the input":              holds,
		"'read=bufio' needs memory that grows with the input":                notMeasured,
		"'default' needs memory that grows with the input with 'cache=cold'": notMeasured,
	} {
		claim, err := lesson.ParseClaim(strings.ReplaceAll(sentence, "'", "`"))
		if err != nil {
			t.Fatal(err)
		}
		if got := task.check(claim); got.verdict != want {
			t.Errorf("%s: got %s (%s), want %s", sentence, got.verdict, got.figures.Bare(), want)
		}
	}
}

func TestExplainChecksTheLessonsAgainstARun(t *testing.T) {
	r := reportOf(t, plainCase(timed(best, 100, 10)), caseOf(record.Params{Workers: 1}, timed(best, 200, 10)))
	text := printed(t, func(w io.Writer) error { return Explain(w, "groupmax", r) })
	wantAll(t, text, "workers=cores is faster than workers=1. => holds here: 102 ms (workers 2) against 205 ms (workers 1) on wide/size=100M", "=> not measured", "bench run groupmax")
}
