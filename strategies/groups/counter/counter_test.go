package counter

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"
)

const manyRows = 1 << 40

// collector is a ranking with a fixed bar.
type collector[K Key] struct {
	t      *testing.T
	bar    uint64
	mu     sync.Mutex
	counts map[K]uint64
}

func (c *collector[K]) Bar() uint64 { return c.bar }

func (c *collector[K]) Offer(key K, count uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, again := c.counts[key]; again {
		c.t.Errorf("%v was offered twice", key)
	}
	c.counts[key] = count
}

func onWorkers(workers int, do func(worker int) error) error {
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error { return do(worker) })
	}
	return group.Wait()
}

func addShare[K Key](c *Counter[K], keys []K, worker int) error {
	share := slices.Clone(keys[worker*len(keys)/len(c.workers) : (worker+1)*len(keys)/len(c.workers)])
	for batch := range slices.Chunk(share, 1000) {
		if err := c.Add(worker, batch); err != nil {
			return err
		}
	}
	return nil
}

func countAll[K Key](c *Counter[K], into *collector[K]) error {
	parts, err := c.Seal()
	if err != nil {
		return err
	}
	return onWorkers(len(c.workers), func(worker int) (err error) {
		for part := worker; part < parts && err == nil; part += len(c.workers) {
			err = c.Count(into.t.Context(), worker, part, into)
		}
		return err
	})
}

func checkCounts[K Key](t *testing.T, c *Counter[K], keys []K, bar uint64) {
	got, want := &collector[K]{t: t, bar: bar, counts: map[K]uint64{}}, map[K]uint64{}
	if err := countAll(c, got); err != nil {
		t.Fatal(err)
	}
	for _, key := range keys {
		want[key]++
	}
	maps.DeleteFunc(want, func(_ K, count uint64) bool { return count < bar })
	if !maps.Equal(got.counts, want) {
		t.Errorf("the counts are wrong: %d keys, want %d", len(got.counts), len(want))
	}
}

func TestCountsAreExactInAnySpace(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var narrow []uint32
	var wide []wideKey
	for i := range 100_000 {
		// A third of the lines are skewed, and the zero key is the most frequent.
		n := r.Uint64N(60_000)
		if i%3 == 0 {
			n = 60_000/(n+1) - 1
		}
		narrow, wide = append(narrow, uint32(n)), append(wide, wideKey{n % 7, n / 7})
	}
	for _, c := range []struct {
		memory     int64
		workers    int
		smallTable bool
		bar        uint64
		rows       int64
	}{
		{memory: 64 << 20, workers: 2},
		{memory: 64 << 20, workers: 2, bar: 60, rows: 20 * partKeys},
		{memory: 64 << 20, workers: 2, rows: 1},
		{memory: 2 << 20, workers: 1, rows: 3 * partKeys},
		{memory: 2 << 20, workers: 1},
		{memory: 2 << 20, workers: 3, bar: 99, rows: 100 * partKeys},
		{memory: 64 << 20, workers: 2, smallTable: true},
		{memory: 3 << 20, workers: 3, smallTable: true},
		{memory: 3 << 20, workers: 2, smallTable: true, bar: 60, rows: 9 * partKeys},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			space, err := NewSpace(Options{Workers: c.workers, Memory: c.memory, TempDir: t.TempDir(), Rows: cmp.Or(c.rows, manyRows)})
			if err != nil {
				t.Fatal(err)
			}
			defer space.Close()
			for i := 0; c.smallTable && i < c.workers; i++ {
				space.tables[i] = space.tables[i][:leastTable] // no partition fits
			}
			first, second := New[uint32](space), New[wideKey](space)
			if err := onWorkers(c.workers, func(w int) error { return errors.Join(addShare(first, narrow, w), addShare(second, wide, w)) }); err != nil {
				t.Fatal(err)
			}
			checkCounts(t, first, narrow, c.bar)
			checkCounts(t, second, wide, c.bar)
			if spilled := space.TempBytes() > 0; spilled != (c.memory < 64<<20) {
				t.Errorf("%d bytes were spilled", space.TempBytes())
			}
		})
	}
}

func TestCountsPass32Bits(t *testing.T) {
	space, err := NewSpace(Options{Workers: 1, Memory: 8 << 20, Rows: manyRows})
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	c := New[uint32](space)
	got := &collector[uint32]{t: t, bar: 1 << 32, counts: map[uint32]uint64{}}
	c.workers[0].added = hotAfter
	err = c.Add(0, []uint32{7})
	hot := c.workers[0].hot
	hot.slots[Hash(uint32(7), hot.seed)>>(64-hotBits)].Count += 1<<32 - 1
	if err := errors.Join(err, c.Add(0, []uint32{7, 7}), countAll(c, got)); err != nil || got.counts[7] != 1<<32+2 {
		t.Errorf("got %v, %v", got.counts, err)
	}
}

func TestDiskFailure(t *testing.T) {
	space, err := NewSpace(Options{Workers: 1, TempDir: filepath.Join(t.TempDir(), "missing"), Rows: manyRows})
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	keys := make([]uint32, 100_000)
	for i := range keys {
		keys[i] = uint32(i)
	}
	if err := addShare(New[uint32](space), keys, 0); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
