package blocks

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func TestCancellationStopsTheScanOfAFile(t *testing.T) {
	const blocks = 1000
	source := tempFile(t, strings.Repeat("abcdefg\n", blocks*8))
	everyPlan(t, 64, func(t *testing.T, plan Plan) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var seen atomic.Int64
		err := scanLines(ctx, source, plan, func(int, *Block) error {
			if seen.Add(1) >= 10 {
				cancel()
			}
			return nil
		})
		if !errors.Is(err, context.Canceled) || seen.Load() > blocks/10 {
			t.Errorf("got %v after %d blocks", err, seen.Load())
		}
	})
}

func TestReadFailureNamesTheFile(t *testing.T) {
	// The last chunk of a mapping is read too, so closing the file fails every strategy.
	source := tempFile(t, strings.Repeat("abcdefg\n", 10_000))
	everyPlan(t, 4096, func(t *testing.T, plan Plan) {
		file, err := os.Open(source.Name)
		if err != nil {
			t.Fatal(err)
		}
		err = scanLines(t.Context(), Stream("sales.csv", file), plan, func(_ int, b *Block) error {
			return b.InOrder(func() error {
				_ = file.Close()
				return nil
			})
		})
		if !errors.Is(err, os.ErrClosed) || !strings.Contains(err.Error(), "reading sales.csv") {
			t.Errorf("got %v", err)
		}
	})
}

func TestFaultInAMappingIsAnError(t *testing.T) {
	text := strings.Repeat("abcdefg\n", 100_000)
	source := tempFile(t, text)
	plan := Plan{Read: readMapped, FanOut: runSerial, BlockSize: 4096}
	in, err := Open(t.Context(), source, "")
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	// The file has its size again by the time that the scan looks, as it would have after a failure of the disk.
	err = in.Scan(t.Context(), plan, Lines, func(_ int, b *Block) error {
		if err := os.Truncate(source.Name, 0); err != nil {
			return err
		}
		defer func() { _ = os.Truncate(source.Name, int64(len(text))) }()
		t.Errorf("read %q from an empty file", string(b.Data[:8]))
		return nil
	})
	if !errors.Is(err, ErrMappedRead) {
		t.Errorf("got %v", err)
	}
}
