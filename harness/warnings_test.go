package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/internal/pagecache"
	"github.com/bulkbench/bulkbench/harness/record"
)

func TestCacheWarnings(t *testing.T) {
	if !pagecache.CanEvict {
		t.Skip("this system does not tell what is cached")
	}
	for _, test := range []struct {
		cold   bool
		cached float64
		want   string
	}{
		{false, 1, ""},
		{false, 0.4, "did not stay in the page cache"},
		{true, 0, ""},
		{true, 0.8, "stayed warm: 80%"},
	} {
		r := &caseRun{runner: &runner{run: &record.Run{}}, Case: Case{Params: Params{Cold: test.cold}}, recorded: &record.Case{}}
		r.contenders = []*contender{{
			Result:  &record.Result{Samples: []record.Sample{{Cached: test.cached}}},
			dataset: &dataset{files: &pagecache.Files{Bytes: 1}},
		}}
		r.checkCache()
		r.checkCache()
		switch got := r.run.Warnings; {
		case test.want == "" && len(got) == 0:
		case test.want != "" && len(got) == 1 && strings.Contains(got[0].Cause, test.want) && got[0].Remedy != "":
		default:
			t.Errorf("%+v gives %v", test, got)
		}
	}
}

func TestAHotInputIsReadAgainWhileThatMayHelp(t *testing.T) {
	if !pagecache.CanEvict {
		t.Skip("this system does not tell what is cached")
	}
	for name, test := range map[string]struct {
		bytes int64
		// shares is what each reading achieves, over two runs.
		shares []float64
	}{
		"trimmed":            {1, []float64{0.6, 0.9, 1, 0.7, 1}},
		"never stays":        {1, []float64{0.6, 0.6, 0.6, 0.6, 0.5}},
		"larger than memory": {1 << 60, []float64{0.1, 0.2}},
	} {
		c, readings := &dataset{files: &pagecache.Files{Bytes: test.bytes}}, 0
		for range 2 {
			cached, err := c.warm(t.Context(), func(context.Context) (float64, error) {
				readings++
				return test.shares[min(readings, len(test.shares))-1], nil
			})
			if err != nil || cached != test.shares[min(readings, len(test.shares))-1] {
				t.Errorf("%s: got %v, %v", name, cached, err)
			}
		}
		if readings != len(test.shares) {
			t.Errorf("%s: read %d times, want %d", name, readings, len(test.shares))
		}
	}
}

func TestNoCaseIsCalledColdWithoutFilesToDrop(t *testing.T) {
	t.Parallel()
	run := newFakeSystem(t, nil).complete(t, sumTask(nil), Selection{Sweep: Sweep{Cold: []bool{true}}})
	wantResult(t, run.Tasks[0].Cases[0], best, record.Unavailable, 0, "cache")
}

func TestARefusedSettingIsWrongUsageNotACrash(t *testing.T) {
	t.Parallel()
	s := newFakeSystem(t, func(_ string, _ int, a *fakeRun) {
		a.Failure, a.Status, a.stderr = "exit status 2", 2, "bench: --memory must be 64MB or more\n"
	})
	_, err := s.try(t.Context(), t, sumTask(nil), Selection{Sweep: Sweep{Memory: []int64{50e6}}})
	if refusal, ok := errors.AsType[*DataError](err); !ok || !refusal.Usage {
		t.Errorf("got %v", err)
	}
}

func TestALongRightAnswerIsComparedWhole(t *testing.T) {
	t.Parallel()
	output := filepath.Join(t.TempDir(), "output")
	if err := os.WriteFile(output, []byte(rightAnswer), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := readAnswer([]byte(rightAnswer), 1)(t.Context(), output); err != nil || string(got) != rightAnswer {
		t.Errorf("got %q, %v", got, err)
	}
}
