package blocks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

// evict drops a file from the page cache, and skips the test on a file system that lives in memory or refuses direct reads.
func evict(t *testing.T, source Source) {
	in, err := Open(t.Context(), source, "")
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if err := errors.Join(in.regular.Sync(), unix.Fadvise(int(in.regular.Fd()), 0, 0, unix.FADV_DONTNEED)); err != nil {
		t.Fatal(err)
	}
	chunks, ok := openDirect(in, DefaultBlockSize)
	if !ok || chunks.Close() != nil || !mostlyUncached(in) {
		t.Skipf("%s is not on a disk that allows direct reads", os.TempDir())
	}
}

func planFor(t *testing.T, read, fanout string, blockSize int) (axis.Choice, Plan) {
	choice := axis.Choice{"read": read, "fanout": fanout}
	plan, err := NewPlan(choice, 5, blockSize)
	if err != nil {
		t.Fatal(err)
	}
	return choice, plan
}

func TestDirectReadsKeepEveryByte(t *testing.T) {
	var lines strings.Builder
	for i := 0; lines.Len() < maxDirectRead+leastDirectRead+1234; i++ {
		fmt.Fprintln(&lines, i, strings.Repeat("x", i*i%(3*headroom)))
	}
	text := lines.String()
	source := tempFile(t, "\ufeff"+text)
	evict(t, source)
	for _, fanout := range FanOut.Names() {
		for _, size := range []int{5000, 0, 9 << 20} {
			choice, plan := planFor(t, "direct", fanout, size)
			first, err := reassemble(t, source.Range(0, 3_000_001), plan)
			second, secondErr := reassemble(t, source.Range(3_000_001, 1<<40), plan)
			if err := errors.Join(err, secondErr); err != nil || first+second != text || plan.Resolve(choice)["read"] != "direct" {
				t.Errorf("%s, blocks of %d: %d bytes by %v, %v", fanout, size, len(first+second), plan.Resolve(choice), err)
			}
		}
	}
}

func TestAutoReadsDirectlyOnlyWhatIsNotCached(t *testing.T) {
	source := tempFile(t, strings.Repeat("abcdefg\n", leastAutoDirect/8+1000))
	scan := func(ctx context.Context, read string, do func(int, *Block) error) (string, error) {
		choice, plan := planFor(t, read, "errgroup", 0)
		err := scanLines(ctx, source, plan, do)
		return plan.Resolve(choice)["read"], err
	}
	evict(t, source)
	// The second run shows that the first left the cache alone.
	for i, c := range [][2]string{{"auto", "direct"}, {"auto", "direct"}, {"pread", "pread"}, {"auto", "mmap"}} {
		if got, err := scan(t.Context(), c[0], func(int, *Block) error { return nil }); err != nil || got != c[1] {
			t.Errorf("run %d: read=%s read by %s, %v", i, c[0], got, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := scan(ctx, "direct", func(int, *Block) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if _, err := scan(t.Context(), "direct", func(int, *Block) error { return os.Truncate(source.Name, 5<<20) }); !errors.Is(err, ErrShrank) {
		t.Errorf("truncated: %v", err)
	}
}
