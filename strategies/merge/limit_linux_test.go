package merge_test

import (
	"errors"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bulkbench/bulkbench/strategies/merge"
)

func TestOutputPastASizeLimit(t *testing.T) {
	dir := writeFiles(t, "name,n\n"+numberedRows("x", 3<<20))
	var before unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &before))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 2_500_001, Max: before.Max}))
	defer func() { must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &before)) }()
	eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
		out := t.TempDir()
		if _, err := merge.ToFile(t.Context(), []string{dir}, filepath.Join(out, "all.csv"), merge.Options{Strategy: strategy}); !errors.Is(err, unix.EFBIG) {
			t.Errorf("got %v", err)
		}
		wantTree(t, out)
	})
}
