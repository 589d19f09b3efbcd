package report

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

func TestALectureShowsTheResultAndItsEvidence(t *testing.T) {
	mapped := timed(best, 100, 10)
	mapped.Evidence = &record.Evidence{LockWait: 7 * time.Millisecond}
	for i := range mapped.Samples {
		mapped.Samples[i].MinorFaults = 4000
	}
	c := plainCase(mapped, timed(open, 200, 10))
	c.Questions = []record.Question{{Text: "bufio or mmap?", Condition: "hot cache", Strategies: []string{open, best}}}
	run := runOf(c, caseOf(record.Params{BlockSize: 4000}, timed(best, 300, 10), timed(open, 400, 10)))
	run.Machine.NoCounters = "the kernel offers none"
	r := load(t, store(t, run))
	wantAll(t, printed(t, func(w io.Writer) error { return r.Explain(w, "read") }),
		"read=mmap is the fastest", "read=mmap "+strings.Repeat("█", 30)+" 976 MB/s", "read=bufio "+strings.Repeat("█", 15),
		"read=mmap hot cache, 100 MB 102 ms 6 4.00k 7.00 ms", "read=bufio 4kB blocks, 100 MB 410 ms", "were not counted. The kernel offers none.")
}

func TestALectureCannotAskForUnknownEvidence(t *testing.T) {
	if _, err := Load(map[string]string{"read": "# read\n\n> **Evidence:** luck\n"}); err == nil || !strings.Contains(err.Error(), "page faults") {
		t.Errorf("got %v", err)
	}
}

func TestTheNaiveProgramIsTheBaselineEvenOnASlice(t *testing.T) {
	text := printed(t, reportOf(t, plainCase(timed(best, 100, 10), timed(naive, 200, 10), sliced(mb, timed("naive", 50, 10)))).Print)
	wantAll(t, text, "976 MB/s 50.0×")
	wantNone(t, text, "best peer")
}
