package partition

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

const longText = ways * partText

// collector is a ranking with a fixed bar.
type collector struct {
	t      *testing.T
	bar    uint64
	mu     sync.Mutex
	counts map[address.Addr]uint64
}

func (c *collector) Bar() uint64 { return c.bar }

func (c *collector) Offer(addr address.Addr, count uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, again := c.counts[addr]; again {
		c.t.Errorf("%v was offered twice", addr)
	}
	c.counts[addr] = count
}

func onWorkers(workers int, do func(worker int) error) error {
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error { return do(worker) })
	}
	return group.Wait()
}

func addShare[K address.Key](c *Counter[K], keys []K, worker int) error {
	share := slices.Clone(keys[worker*len(keys)/len(c.workers) : (worker+1)*len(keys)/len(c.workers)])
	for batch := range slices.Chunk(share, 1000) {
		if err := c.Add(worker, batch); err != nil {
			return err
		}
	}
	return nil
}

func countAll[K address.Key](c *Counter[K], into *collector) error {
	c.leastSifted = 0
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

func TestCountsAreExactInAnySpace(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var v4 []uint32
	var v6 []address.Addr
	all := map[address.Addr]uint64{}
	for i := range 100_000 {
		// A third of the lines are skewed, and the zero key is the most frequent.
		n := r.Uint64N(60_000)
		if i%3 == 0 {
			n = 60_000/(n+1) - 1
		}
		v4, v6 = append(v4, uint32(n)), append(v6, address.Addr{Hi: n % 7, Lo: n / 7})
		all[address.From4(v4[i])]++
		all[v6[i]]++
	}
	for _, c := range []struct {
		memory     int64
		workers    int
		smallTable bool
		bar        uint64
		text       int64
	}{
		{memory: 64 << 20, workers: 2},
		{memory: 64 << 20, workers: 2, bar: 20},
		{memory: 64 << 20, workers: 2, text: 1},
		{memory: 2 << 20, workers: 1, text: 3 * partText},
		{memory: 2 << 20, workers: 1},
		{memory: 2 << 20, workers: 3, bar: 9},
		{memory: 64 << 20, workers: 2, smallTable: true},
		{memory: 3 << 20, workers: 3, smallTable: true},
		{memory: 3 << 20, workers: 2, smallTable: true, bar: 9},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			dir := &spill.Dir{Path: t.TempDir()}
			space, err := NewSpace(dir, c.memory, c.workers, cmp.Or(c.text, longText))
			if err != nil {
				t.Fatal(err)
			}
			defer space.Close()
			for i := 0; c.smallTable && i < c.workers; i++ {
				space.desks[i].table = space.desks[i].table[:leastTable] // no partition fits
			}
			got := &collector{t: t, bar: c.bar, counts: map[address.Addr]uint64{}}
			c4, c6 := NewCounter[uint32](space), NewCounter[address.Addr](space)
			err = onWorkers(c.workers, func(w int) error { return errors.Join(addShare(c4, v4, w), addShare(c6, v6, w)) })
			if err := errors.Join(err, countAll(c4, got), countAll(c6, got)); err != nil {
				t.Fatal(err)
			}
			want := maps.Clone(all)
			maps.DeleteFunc(want, func(_ address.Addr, count uint64) bool { return count < c.bar })
			if !maps.Equal(got.counts, want) {
				t.Errorf("the counts are wrong: %d addresses, want %d", len(got.counts), len(want))
			}
			if spilled := dir.Peak() > 0; spilled != (c.memory < 64<<20) {
				t.Errorf("%d bytes were spilled", dir.Peak())
			}
			if space.stored != 0 || len(space.free) != int(space.fresh) {
				t.Errorf("of %d pages, %d are free and %d stored", space.fresh, len(space.free), space.stored)
			}
		})
	}
}

func TestCountsPass32Bits(t *testing.T) {
	space, err := NewSpace(&spill.Dir{}, 8<<20, 1, longText)
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	c := NewCounter[uint32](space)
	got := &collector{t: t, bar: 1 << 32, counts: map[address.Addr]uint64{}}
	c.workers[0].added = hotAfter
	err = c.Add(0, []uint32{7})
	hot := c.workers[0].hot
	hot.slots[address.Hash(uint32(7), hot.seed)>>(64-hotBits)].Count += 1<<32 - 1
	if err := errors.Join(err, c.Add(0, []uint32{7, 7}), countAll(c, got)); err != nil || got.counts[address.From4(7)] != 1<<32+2 {
		t.Errorf("got %v, %v", got.counts, err)
	}
}

func TestFullDisk(t *testing.T) {
	space, err := NewSpace(&spill.Dir{Path: t.TempDir(), Capacity: 1000}, 0, 1, longText)
	if err != nil {
		t.Fatal(err)
	}
	defer space.Close()
	keys := make([]uint32, 100_000)
	for i := range keys {
		keys[i] = uint32(i)
	}
	if err := addShare(NewCounter[uint32](space), keys, 0); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}
