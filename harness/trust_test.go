package harness

import (
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/pagecache"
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
		{false, 0.4, "larger than the page cache"},
		{true, 0, ""},
		{true, 0.8, "stayed warm: 80%"},
	} {
		r := &race{runner: &runner{run: &record.Run{}}, Case: Case{Params: Params{Cold: test.cold}}, recorded: &record.Case{}}
		r.entrants = []*entrant{{
			Result: &record.Result{Samples: []record.Sample{{Cached: test.cached}}},
			course: &course{files: &pagecache.Files{Bytes: 1}},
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
