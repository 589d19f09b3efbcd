package extsort_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/internal/extsort"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

func randomText(r *rand.Rand, alphabet string, n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

// fill adds each key with its position as the value.
func fill(s *extsort.Sorter, keys []string, workers int) error {
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error {
			var key, value []byte
			for i := worker; i < len(keys); i += workers {
				key, value = append(key[:0], keys[i]...), strconv.AppendInt(value[:0], int64(i), 10)
				if err := s.Add(worker, key, value); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

func TestSortsAnyKeysInAnyMemory(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	shapes := []struct {
		name string
		rows int
		key  func() string
	}{
		{"none", 0, nil},
		{"random", 5000, func() string { return randomText(r, "0123456789abcdef", 16) }},
		{"zeros and ones", 5000, func() string { return randomText(r, "\x00\xff", r.IntN(18)) }},
		{"all equal", 2000, func() string { return "the same key throughout" }},
		{"long common start", 1000, func() string { return strings.Repeat("k", 100+r.IntN(100)) + randomText(r, "az", 3) }},
		{"longer than memory", 40, func() string { return randomText(r, "ab", 4) + strings.Repeat("x", r.IntN(2)*300_000) }},
	}
	for _, shape := range shapes {
		keys := make([]string, shape.rows)
		for i := range keys {
			keys[i] = shape.key()
		}
		for _, c := range []struct{ memory, workers, parts int }{{4 << 10, 1, 1}, {200 << 10, 3, 2}, {32 << 20, 1, 1}, {32 << 20, 5, 7}} {
			t.Run(fmt.Sprint(shape.name, c), func(t *testing.T) {
				s := extsort.New(&spill.Dir{Path: t.TempDir()}, int64(c.memory), c.workers)
				defer s.Close()
				if err := fill(s, keys, c.workers); err != nil {
					t.Fatal(err)
				}
				ranges, err := s.Sort(t.Context(), c.parts)
				if err != nil || len(ranges) > c.parts || shape.name == "random" && len(ranges) < c.parts {
					t.Fatalf("%d ranges, %v", len(ranges), err)
				}
				checkRanges(t, ranges, keys)
			})
		}
	}
}

func checkRanges(t *testing.T, ranges []*extsort.Rows, keys []string) {
	var got []string
	seen := map[int]bool{}
	for _, rows := range ranges {
		for first := true; rows.Next(); first = false {
			i, _ := strconv.Atoi(string(rows.Value()))
			if keys[i] != string(rows.Key()) || seen[i] {
				t.Fatalf("row %d came twice, or with another's key", i)
			}
			if first && len(got) > 0 && got[len(got)-1] == keys[i] {
				t.Fatal("equal keys lie in two ranges")
			}
			got, seen[i] = append(got, keys[i]), true
		}
		if rows.Err() != nil {
			t.Fatal(rows.Err())
		}
	}
	if !slices.IsSorted(got) || len(got) != len(keys) {
		t.Errorf("%d of %d rows, sorted: %v", len(got), len(keys), slices.IsSorted(got))
	}
}

func TestFullDisk(t *testing.T) {
	s := extsort.New(&spill.Dir{Path: t.TempDir(), Capacity: 1000}, 4096, 1)
	defer s.Close()
	if err := fill(s, make([]string, 1000), 1); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func TestCancellationStopsTheRows(t *testing.T) {
	s := extsort.New(&spill.Dir{}, 1<<20, 1)
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := fill(s, make([]string, 5000), 1); err != nil {
		t.Fatal(err)
	}
	ranges, err := s.Sort(ctx, 1)
	if err != nil {
		t.Fatal(err)
	}
	for ranges[0].Next() {
		cancel()
	}
	if !errors.Is(ranges[0].Err(), context.Canceled) {
		t.Errorf("got %v", ranges[0].Err())
	}
}

func BenchmarkFiveMillionKeys(b *testing.B) {
	const rows, length = 5_000_000, 16
	text := randomText(rand.New(rand.NewPCG(1, 2)), "0123456789abcdefghijklmnopqrstuvwxyz", rows*length)
	keys := make([]string, rows)
	for i := range keys {
		keys[i] = text[i*length:][:length]
	}
	for _, megabytes := range []int64{16, 128, 512} {
		b.Run(fmt.Sprintf("memory=%dMiB", megabytes), func(b *testing.B) {
			for b.Loop() {
				s := extsort.New(&spill.Dir{Path: b.TempDir()}, megabytes<<20, 2)
				if err := fill(s, keys, 2); err != nil {
					b.Fatal(err)
				}
				ranges, err := s.Sort(b.Context(), 1)
				if err != nil {
					b.Fatal(err)
				}
				for ranges[0].Next() {
					_ = ranges[0].Key()
				}
				s.Close()
			}
		})
	}
}
