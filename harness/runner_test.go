package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/bulkbench/bulkbench/harness/record"
)

func withPeers(peers ...Peer) Task {
	return sumTask(func(_ *Env, _ Params, w *Workload) error {
		w.Peers = peers
		return nil
	})
}

func TestRoundsInterleaveAfterAWarmUp(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(_ string, before int, a *fakeRun) {
		if before == 0 {
			a.Sample.Wall = 50 * time.Millisecond
		}
	})
	run := s.complete(t, sumTask(nil), Selection{})
	all := []string{naive, rung, best, other, TwinName}
	c := run.Tasks[0].Cases[0]
	for _, name := range all {
		wantResult(t, c, name, record.OK, 10, "")
		if r := c.Result(name); r.NoWarmUp || r.Samples[0].Wall != time.Millisecond {
			t.Errorf("%s kept its warm-up as a sample", name)
		}
	}
	orders := map[string]bool{}
	for round := range slices.Chunk(s.names[:11*len(all)], len(all)) {
		orders[fmt.Sprint(round)] = true
		if !slices.Equal(slices.Sorted(slices.Values(round)), slices.Sorted(slices.Values(all))) {
			t.Errorf("a round ran %v", round)
		}
	}
	if len(orders) < 5 {
		t.Errorf("eleven rounds had only %d orders", len(orders))
	}
	if !run.Complete || Failures(run) != 0 || c.Result(TwinName).TwinOf != best {
		t.Errorf("complete %v, %d failures, twin of %s", run.Complete, Failures(run), c.Result(TwinName).TwinOf)
	}

	again := newFakeSystem(t, nil)
	again.complete(t, sumTask(nil), Selection{})
	if !slices.Equal(s.names, again.names) {
		t.Error("the same seed gave another order")
	}
}

func TestEveryFailureIsARowWithoutSamples(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, before int, a *fakeRun) {
		switch {
		case name == rung && before == 4: // Right at first: every run is checked.
			a.output = "total\n41\n"
		case name == other:
			a.Failure, a.stderr = "exit status 2", "panic: index out of range\n\ngoroutine 1 [running]:\nmain.main()\n"
		case name == naive:
			a.Failure, a.stderr, a.stats.Declined = "exit status 1", "bench: too many keys\n", record.OverMemory
		case name == "sleepy":
			a.Failure, a.Stopped = "signal: killed", record.TimedOut
		case name == "greedy":
			a.Sample.PeakAnon, a.Stopped = 2e9, record.OverMemory
		case name == TwinName: // It finishes between two looks, with a peak above the cap.
			a.Sample.PeakRSS = 2e9
		case name == "frank":
			a.Failure, a.stderr = "exit status 1", "Out of Memory Error: could not allocate\nPossible solutions:\n"
		case name == "sloppy":
			a.output = "total\n"
		}
	})
	peers := []Peer{{Name: "absent", Missing: "install it with apt"}}
	for _, name := range []string{"sleepy", "greedy", "frank", "sloppy"} {
		peers = append(peers, Peer{Name: name, Command: []string{name}})
	}
	run := s.complete(t, withPeers(peers...), Selection{Sweep: Sweep{Memory: []int64{1e9}}})
	c := run.Tasks[0].Cases[0]
	wantResult(t, c, best, record.OK, 10, "")
	wantResult(t, c, rung, record.Wrong, 0, `line 2: got "41\n", want "42\n"`)
	wantResult(t, c, other, record.Crashed, 0, "exit status 2: panic: index out of range")
	wantResult(t, c, naive, record.OverMemory, 0, "too many keys")
	wantResult(t, c, "sleepy", record.TimedOut, 0, "after 1m0s")
	wantResult(t, c, "greedy", record.OverMemory, 0, "2.0 GB")
	wantResult(t, c, TwinName, record.OverMemory, 0, "2.0 GB under a cap of 1.0 GB")
	wantResult(t, c, "frank", record.OverMemory, 0, "could not allocate")
	wantResult(t, c, "sloppy", record.Wrong, 0, "got the end")
	wantResult(t, c, "absent", record.Unavailable, 0, "install it with apt")
	if got := Failures(run); got != 2 {
		t.Errorf("%d failures, want the two of our own", got)
	}
	if s.runs("sleepy") != 1 || s.runs("absent") != 0 {
		t.Errorf("a failed contender ran %d times and a missing one %d", s.runs("sleepy"), s.runs("absent"))
	}
}

func TestSlowContendersGetFewerSamplesAndNoExtraRuns(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		a.Sample.Wall = map[string]time.Duration{naive: 31 * time.Minute, rung: 8 * time.Minute}[name] + time.Millisecond
	})
	c := s.complete(t, sumTask(nil), Selection{Budget: time.Hour}).Tasks[0].Cases[0]
	wantResult(t, c, naive, record.OK, 1, "")
	wantResult(t, c, rung, record.OK, 3, "")
	wantResult(t, c, best, record.OK, 10, "")
	if !c.Result(naive).NoWarmUp || !c.Result(rung).NoWarmUp || c.Result(best).NoWarmUp {
		t.Error("the marks do not follow the warm-ups")
	}
	if s.runs(naive) != 1 {
		t.Errorf("a contender too slow for the least count ran %d times", s.runs(naive))
	}
}

func TestSlicesRunOnASmallerInput(t *testing.T) {
	t.Parallel()
	task := withCases(sumTask(func(_ *Env, p Params, w *Workload) error {
		w.Args = []string{fmt.Sprint(p.Size)}
		return nil
	}), func(c *Case) { c.Slices = map[string]int64{"read=slow": 100, "sum=vector": 5000} })
	s := newFakeSystem(t, nil)
	c := s.complete(t, task, Selection{}).Tasks[0].Cases[0]
	if slice := c.Result(naive).Slice; slice == nil || slice.Rows != 10 || c.Result(best).Slice != nil || c.Input.Rows != 100 {
		t.Errorf("slices %v and %v of %v", slice, c.Result(best).Slice, c.Input)
	}
	for i, command := range s.commands {
		if sliced := slices.Contains(command.Args, "100"); sliced != strings.HasPrefix(s.names[i], "read=slow") {
			t.Fatalf("%s ran %v", s.names[i], command.Args)
		}
	}
}

func ownTask() (Task, Selection) {
	return sumTask(func(_ *Env, _ Params, w *Workload) error {
		w.Want, w.Rows = nil, 0
		return nil
	}), Selection{Request: Request{Flags: []string{"--key=1"}}}
}

func TestOwnDataMustAgreeWithTheSimplestThatFinishes(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		a.output, a.stats.Rows = "7\n", 3
		switch name {
		case naive:
			a.Failure, a.Stopped = "signal: killed", record.TimedOut
		case best:
			a.output = "8\n"
		}
	})
	task, selection := ownTask()
	c := s.complete(t, task, selection).Tasks[0].Cases[0]
	wantResult(t, c, other, record.OK, 10, "")
	wantResult(t, c, best, record.Wrong, 0, "differs from "+rung)
	if c.CheckedAgainst != rung || c.Input.Rows != 3 {
		t.Errorf("checked against %q, on %d rows", c.CheckedAgainst, c.Input.Rows)
	}
}

func TestBadOwnDataStopsTheRunAtOnce(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(_ string, _ int, a *fakeRun) {
		a.Failure, a.Status, a.stderr = "exit status 1", 1, "bench: my.csv:7: a quote never closes\n"
	})
	task, selection := ownTask()
	_, err := s.try(t.Context(), t, task, selection)
	if refusal, ok := errors.AsType[*DataError](err); !ok || refusal.Message != "my.csv:7: a quote never closes" || len(s.names) != 1 {
		t.Errorf("got %v after %d runs", err, len(s.names))
	}
}

func TestSharedValuesLastWhileCasesWantThem(t *testing.T) {
	t.Parallel()
	var log []string
	share := func(env *Env, key string, first func()) {
		_, err := Share(env, key, func() (string, func() error, error) {
			first()
			log = append(log, "+"+key)
			return key, func() error { log = append(log, "-"+key); return nil }, nil
		})
		if err != nil {
			t.Error(err)
		}
	}
	task := sumTask(func(env *Env, p Params, w *Workload) error {
		switch p.Size {
		case 1, 2:
			share(env, "table", func() { share(env, "server", func() {}) })
		case 3:
			share(env, "file", func() {})
		case 4:
			return fmt.Errorf("%w: install a server", ErrUnavailable)
		}
		w.Close = func() error { log = append(log, fmt.Sprint("closed", p.Size)); return nil }
		return nil
	})
	s := newFakeSystem(t, nil)
	s.config.Count = 1
	run := s.complete(t, task, Selection{Sweep: Sweep{Size: []int64{1, 2, 3, 4}}})
	if got, want := strings.Join(log, " "), "+server +table closed1 closed2 +file -table -server closed3 -file"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	wantResult(t, run.Tasks[0].Cases[3], best, record.Unavailable, 0, "install a server")
}

func TestCommandsCarryTheSettings(t *testing.T) {
	t.Parallel()
	task := sumTask(func(_ *Env, _ Params, w *Workload) error {
		w.Args, w.Env = []string{"-o", Output}, []string{"BENCH_DB=db"}
		w.Peers = []Peer{{Name: "rival", Command: []string{"rival", Output}}}
		return nil
	})
	task.Sweeps = []string{"block-size", "keys"}
	s := newFakeSystem(t, nil)
	s.complete(t, task, Selection{
		Strategies: []string{"default"},
		Sweep:      Sweep{Workers: []int{3}, BlockSize: []int64{65536}, Keys: []int64{9}, Memory: []int64{1e9}},
	})
	ours, rival := s.commands[0], s.commands[1]
	if got, want := strings.Join(ours.Args[4:len(ours.Args)-1], " "), "--strategy="+best+" --workers=3 --block-size=64KiB -o"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if ours.Sync != "" || rival.Sync != rival.Args[1] || max(rival.MaxResident, rival.MaxAnon) != 1e9 || !slices.Contains(rival.Env, "BENCH_DB=db") {
		t.Errorf("the peer runs on other terms: %+v", rival)
	}
}

func TestRecordsHoldNoSecretHostOrPath(t *testing.T) {
	t.Parallel()
	const input = "/srv/top secret/my data.csv"
	s := newFakeSystem(t, func(name string, _ int, a *fakeRun) {
		if name == "leaky" {
			a.Failure = "exit status 1"
			a.stderr = "error: " + input + `:3: db.example.com refused hunter2 in "/var/lib/x/y.db" (C:\Users\ann\z.csv)` + "\n"
		}
	})
	s.config.Hosts = []string{"db.example.com"}
	s.config.Redact = strings.NewReplacer("hunter2", "xxxxx").Replace
	run := s.complete(t, withPeers(Peer{Name: "leaky", Command: []string{"leaky"}}), Selection{Request: Request{Inputs: []string{input}}})
	c := run.Tasks[0].Cases[0]
	wantResult(t, c, "leaky", record.Crashed, 0, `error: my_data.csv:3: HOST refused xxxxx in "y.db" (z.csv)`)

	kept := c.Result(best).CPUProfile
	if want := []record.Function{{Name: "example.com/sum.hot", Share: 0.75}, {Name: "example.com/sum.cool", Share: 0.25}}; !slices.Equal(kept.Top, want) {
		t.Errorf("the hottest functions are %v", kept.Top)
	}
	data, err := os.ReadFile(filepath.Join(s.config.Out, kept.Path))
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil || strings.Contains(p.String(), "/home") || !strings.Contains(p.String(), "example.com/sum/sum.go") {
		t.Errorf("%v in the profile\n%v", err, p)
	}
}
