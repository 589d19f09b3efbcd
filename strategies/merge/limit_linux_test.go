package merge_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bulkbench/bulkbench/strategies/merge"
)

func TestOutputPastASizeLimit(t *testing.T) {
	dir := writeFiles(t, "name,n\n"+numberedRows("x", 3<<20))
	lowerLimit(t, unix.RLIMIT_FSIZE, 2_500_001)
	eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
		out := t.TempDir()
		if _, err := merge.ToFile(t.Context(), []string{dir}, filepath.Join(out, "all.csv"), merge.Options{Strategy: strategy}); !errors.Is(err, unix.EFBIG) {
			t.Errorf("got %v", err)
		}
		wantTree(t, out)
	})
}

func TestMoreWorkersThanOpenFiles(t *testing.T) {
	var pairs []string
	for device := range 40 {
		pairs = append(pairs, fmt.Sprintf("%d/1.csv", device), "a\n1\n")
	}
	root, out := writeTree(t, pairs...), t.TempDir()
	lowerLimit(t, unix.RLIMIT_NOFILE, 48)
	if summary, err := merge.Each(t.Context(), root, out, merge.Options{Workers: 64}, nil); err != nil || summary.Merged != 40 {
		t.Errorf("got %+v, %v", summary, err)
	}
}

// lowerLimit holds until the end of the test.
func lowerLimit(t *testing.T, resource int, limit uint64) {
	var before unix.Rlimit
	must(t, unix.Getrlimit(resource, &before))
	must(t, unix.Setrlimit(resource, &unix.Rlimit{Cur: limit, Max: before.Max}))
	t.Cleanup(func() { must(t, unix.Setrlimit(resource, &before)) })
}
