package datagen

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
)

// TopAddresses names the answer of [Addresses]: the 100 most frequent, as `bench do topip` prints them.
const TopAddresses = "top100.csv"

const (
	addressRanks = 100
	// addressWindow is how many keys are counted at a time, in 64 MiB.
	addressWindow = 8 << 20
)

// An addressTally ranks any number of keys in bounded memory. It counts one
// window of key numbers while the lines are written, and only bounds the others.
// If one of those might rank, it draws the keys again for each further window.
type addressTally struct {
	*addressSource
	counts []uint64
	// bounds[i] sums the keys beyond the first window that are i modulo its length.
	bounds []uint64
	top    []addressCount
}

type addressCount struct {
	addr  netip.Addr
	count uint64
}

func newAddressTally(v *addressSource, window int) *addressTally {
	return &addressTally{addressSource: v, counts: make([]uint64, min(window, v.Keys)), bounds: make([]uint64, window/8)}
}

// keep takes the keys of the lines that were written. The length of bounds is a power of two.
func (t *addressTally) keep(keys []int) error {
	for _, key := range keys {
		if key < len(t.counts) {
			t.counts[key]++
		} else {
			t.bounds[key&(len(t.bounds)-1)]++
		}
	}
	return nil
}

func (t *addressTally) save(ctx context.Context, answers Answers, rows int64) error {
	if err := t.finish(ctx, rows); err != nil {
		return err
	}
	return answers.Save(TopAddresses, func(w *bufio.Writer) error {
		w.WriteString("ip,count\n")
		for _, c := range t.top {
			fmt.Fprintf(w, "%s,%d\n", c.addr, c.count)
		}
		return nil
	})
}

func (t *addressTally) finish(ctx context.Context, rows int64) error {
	t.rank(0)
	end := t.Keys
	if t.Sorted {
		end = min(end, int((rows-1)/t.run)+1)
	}
	bound := slices.Max(t.bounds)
	for first := len(t.counts); first < end && bound >= t.least(); first += len(t.counts) {
		clear(t.counts)
		for row := range rows {
			r := NewRand(t.Seed, uint64(row))
			if i := t.draw(&r, row) - first; uint(i) < uint(len(t.counts)) {
				t.counts[i]++
			}
			if row%(1<<20) == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
		}
		t.rank(first)
	}
	return nil
}

// least returns the smallest count that could enter the ranking.
func (t *addressTally) least() uint64 {
	if len(t.top) < addressRanks {
		return 1
	}
	return t.top[addressRanks-1].count
}

// rank enters the window that starts at the key first.
func (t *addressTally) rank(first int) {
	order := func(a, b addressCount) int { return cmp.Or(cmp.Compare(b.count, a.count), a.addr.Compare(b.addr)) }
	for i, count := range t.counts {
		if count < t.least() {
			continue
		}
		c := addressCount{t.address(first + i), count}
		if len(t.top) < addressRanks || order(c, t.top[addressRanks-1]) < 0 {
			at, _ := slices.BinarySearchFunc(t.top, c, order)
			t.top = slices.Insert(t.top[:min(len(t.top), addressRanks-1)], at, c)
		}
	}
}
