package report

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

const mb = 1_000_000

// The strategies of the made-up runs, from the simplest.
const (
	naive  = "read=bufio/table=locked"
	open   = "read=bufio/table=open"
	locked = "read=mmap/table=locked"
	best   = "read=mmap/table=open"
)

// demoLessons writes ' for a backtick, which a raw string cannot hold.
var demoLessons = strings.ReplaceAll(`# groupmax

## Workers

> **Claim:** 'workers=cores' is faster than 'workers=1'.

> **Claim:** 'table=sharded' is faster than 'default'.

> **Caveat:** 'table=locked' can starve a worker.

## Use it

'''sh
bench do groupmax data.csv --strategy STRATEGY
'''

'''go
groupmax.Options{Strategy: "STRATEGY"}
'''
`, "'", "`")

// timed is a contender with six samples, spread over 5% from ms milliseconds up.
func timed(name string, ms float64, memory int64) *record.Result {
	r := failed(name, record.OK)
	for i := range 6 {
		wall := time.Duration(ms * (1 + float64(i)/100) * float64(time.Millisecond))
		r.Samples = append(r.Samples, record.Sample{Wall: wall, CPU: 2 * wall, PeakRSS: memory * mb})
	}
	return r
}

// failed is a contender without samples. Its name tells its kind.
func failed(name string, outcome record.Outcome) *record.Result {
	r := &record.Result{Name: name, Kind: record.Peer, Outcome: outcome}
	switch {
	case strings.HasPrefix(name, "ceiling"):
		r.Kind = record.Ceiling
	case name == "naive":
		r.Kind = record.Naive
	case name == "twin":
		r.Kind, r.TwinOf = record.Twin, best
	case strings.HasPrefix(name, "base:"):
		r.Kind, r.BaseOf = record.Base, name[len("base:"):]
	case strings.HasPrefix(name, "read="):
		r.Kind = record.Strategy
	}
	return r
}

func few(n int, r *record.Result) *record.Result {
	r.Samples = r.Samples[:n]
	return r
}

// taking is a contender with these times, in milliseconds.
func taking(name string, times ...float64) *record.Result {
	r := failed(name, record.OK)
	for _, ms := range times {
		r.Samples = append(r.Samples, few(1, timed(name, ms, 10)).Samples...)
	}
	return r
}

func sliced(bytes int64, r *record.Result) *record.Result {
	r.Slice = &record.Input{Bytes: bytes}
	return r
}

func caseOf(p record.Params, results ...*record.Result) *record.Case {
	if p.Size == 0 {
		p.Size = 100 * mb
	}
	return &record.Case{Name: "wide", Params: p, Input: record.Input{Bytes: p.Size, Rows: p.Size / 100}, Results: results, Done: true}
}

func plainCase(results ...*record.Result) *record.Case { return caseOf(record.Params{}, results...) }

func runOf(cases ...*record.Case) *record.Run {
	return &record.Run{
		Format: record.Format, Date: time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC), Scale: "small", Complete: true,
		Machine: record.Machine{CPU: "Test CPU", Cores: 2, Memory: 8 << 30, OS: "linux", Arch: "amd64", Go: "go1.26.0"},
		Tasks: []*record.Task{{
			Name: "groupmax", Summary: "a job", Best: best, Ladder: []string{naive, locked, best}, Sweeps: []string{"memory"}, Cases: cases,
			Axes: []record.Axis{{Name: "read", Values: []string{"bufio", "mmap"}}, {Name: "table", Values: []string{"locked", "open"}}},
		}},
	}
}

func store(t *testing.T, run *record.Run) (dir string) {
	t.Helper()
	dir = t.TempDir()
	if err := run.Save(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func load(t *testing.T, dirs ...string) *Report {
	t.Helper()
	r, err := Load(map[string]string{"groupmax": demoLessons, "read": "# read\n\n> **Evidence:** page faults, lock wait\n"}, dirs...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func reportOf(t *testing.T, cases ...*record.Case) *Report {
	t.Helper()
	return load(t, store(t, runOf(cases...)))
}

// printed returns what print writes, with commands unwrapped and each run of white space as one space.
func printed(t *testing.T, print func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := print(&out); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(out.String(), "\\\n", "")), " ")
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
