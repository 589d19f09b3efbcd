package groups_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/groups"
	"github.com/bulkbench/bulkbench/strategies/option"
)

type (
	counts  = *groups.Values[int64]
	counter = groups.Grouper[counts]
)

func newCounter(t *testing.T, options groups.Options) *counter {
	g, err := groups.New(options, groups.NewValues(int64(0), func(into *int64, from int64) { *into += from }))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func column(texts ...string) groups.Fields {
	var list groups.List
	for _, text := range texts {
		list.Add([]byte(text))
	}
	return list.Fields()
}

// count adds keys on several workers, and returns how many rows were rejected.
func count(g *counter, workers int, keys []string) (rejected int, err error) {
	var running sync.WaitGroup
	errs, rejects := make([]error, workers), make([]int, workers)
	for worker := range workers {
		running.Go(func() {
			for batch := range slices.Chunk(keys[worker*len(keys)/workers:(worker+1)*len(keys)/workers], 700) {
				errs[worker] = cmp.Or(errs[worker], g.Add(worker, groups.Batch[counts]{
					Keys: column(batch...), Len: len(batch), Reject: func(int) { rejects[worker]++ },
					Update: func(state counts, _, ids []uint32) {
						for _, id := range ids {
							state.Of[id]++
						}
					},
				}))
			}
		})
	}
	running.Wait()
	for _, n := range rejects {
		rejected += n
	}
	return rejected, errors.Join(errs...)
}

// randomKeys returns keys of many lengths, a few of them longer than a page or not UTF-8, and the counts of the valid ones.
func randomKeys(n, distinct int) (keys []string, want map[string]int64, invalid int) {
	random, want := rand.New(rand.NewPCG(uint64(n), 1)), map[string]int64{}
	for range n {
		number := random.IntN(distinct)
		key := strings.Repeat("é", number%5*(number%13)) + fmt.Sprint(number)[min(number, 1)^1:]
		switch number % 5000 {
		case 7:
			key += strings.Repeat("long", 3000)
		case 8:
			key += "\xff"
		}
		if keys = append(keys, key); utf8.ValidString(key) {
			want[key]++
		} else {
			invalid++
		}
	}
	return keys, want, invalid
}

func collect(t *testing.T, g *counter, into map[string]int64) {
	var mu sync.Mutex
	err := g.Each(t.Context(), func(_ int, part groups.Part[counts]) error {
		mu.Lock()
		defer mu.Unlock()
		for id := range part.Len {
			if key := string(part.Keys.Text(id)); into[key] == 0 {
				into[key] = part.State.Of[id]
			} else {
				return fmt.Errorf("%.20q came twice", key)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryTableCountsUnderEveryCap(t *testing.T) {
	for _, distinct := range []int{300, 40_000} {
		keys, want, invalid := randomKeys(60_000, distinct)
		for _, table := range groups.Tables.Values {
			for _, memory := range []int64{0, 2 << 20, 50_000} {
				t.Run(fmt.Sprint(table.Name, "/", distinct, "/", memory), func(t *testing.T) {
					g, got := newCounter(t, groups.Options{Table: table.Impl, Workers: 3, Memory: memory, TempDir: t.TempDir()}), map[string]int64{}
					if rejected, err := count(g, 3, keys); err != nil || rejected != invalid {
						t.Fatalf("rejected %d rows, not %d: %v", rejected, invalid, err)
					}
					if collect(t, g, got); !maps.Equal(got, want) {
						t.Errorf("got %d groups, want %d, or other counts", len(got), len(want))
					}
					if spilled := g.TempBytes() > 0; spilled && memory == 0 || !spilled && memory > 0 && distinct > 300 {
						t.Errorf("%d bytes were spilled", g.TempBytes())
					}
				})
			}
		}
	}
}

// Keys that come round in turn look distinct at first. Were they all sent to the partitions, they would spill.
func TestHybridReturnsToItsTableWhenKeysRepeat(t *testing.T) {
	const distinct, rounds = 300_000, 16
	keys := make([]string, distinct)
	for i := range keys {
		keys[i] = fmt.Sprint(i)
	}
	g, got := newCounter(t, groups.Options{Workers: 1, Memory: 110e6}), map[string]int64{}
	for range rounds {
		if _, err := count(g, 1, keys); err != nil {
			t.Fatal(err)
		}
	}
	collect(t, g, got)
	if counts := slices.Compact(slices.Collect(maps.Values(got))); len(got) != distinct || !slices.Equal(counts, []int64{rounds}) || g.TempBytes() > 0 {
		t.Errorf("%d groups, %d bytes spilled", len(got), g.TempBytes())
	}
}

func TestLongEntriesAmongShortOnes(t *testing.T) {
	keys, counted, _ := randomKeys(3000, 2000)
	want := slices.Sorted(maps.Keys(counted))
	sizeOf := func(key string) int {
		return map[bool]int{false: 1000, true: 3 << 20}[key == want[700] || key == want[900]]
	}
	g := newCounter(t, groups.Options{Workers: 2})
	if _, err := count(g, 2, keys); err != nil {
		t.Fatal(err)
	}
	entries, err := g.Rank(t.Context(), 0, func(r *groups.Ranker, part groups.Part[counts]) (err error) {
		for id := 0; id < part.Len && err == nil; id++ {
			err = r.Add(part.Keys.Text(id), make([]byte, sizeOf(string(part.Keys.Text(id)))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range want {
		if !entries.Next() || string(entries.Key()) != key || len(entries.Value()) != sizeOf(key) {
			t.Fatalf("the entry of %q is missing or wrong: %v", key, entries.Err())
		}
	}
}

func TestEntriesEndOnCancellationAndClose(t *testing.T) {
	keys, counted, _ := randomKeys(30_000, 20_000)
	for _, want := range []error{context.Canceled, nil} {
		g := newCounter(t, groups.Options{Workers: 2})
		if _, err := count(g, 2, keys); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		entries, err := g.Rank(ctx, 0, func(r *groups.Ranker, part groups.Part[counts]) (err error) {
			for id := 0; id < part.Len && err == nil; id++ {
				err = r.Add(part.Keys.Text(id), make([]byte, 200))
			}
			return err
		})
		if err != nil || !entries.Next() {
			t.Fatal(err)
		}
		if want == nil {
			g.Close()
		} else {
			cancel()
		}
		read := 1
		for entries.Next() {
			read++
		}
		if read > len(counted)/2 || !errors.Is(entries.Err(), want) {
			t.Errorf("read %d of %d entries, with %v instead of %v", read, len(counted), entries.Err(), want)
		}
	}
}

func TestRankSortsUnderEveryCap(t *testing.T) {
	keys, counted, _ := randomKeys(30_000, 20_000)
	want := slices.Sorted(maps.Keys(counted))
	for _, memory := range []int64{0, 1 << 20} {
		for _, top := range []int{0, 1, 10, 5000, 1 << 40} {
			g := newCounter(t, groups.Options{Workers: 2, Memory: memory})
			if _, err := count(g, 2, keys); err != nil {
				t.Fatal(err)
			}
			entries, err := g.Rank(t.Context(), top, func(r *groups.Ranker, part groups.Part[counts]) (err error) {
				for id := 0; id < part.Len && err == nil; id++ {
					err = r.Add(part.Keys.Text(id), fmt.Append(nil, part.State.Of[id]))
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for entries.Next() {
				if got = append(got, string(entries.Key())); string(entries.Value()) != fmt.Sprint(counted[string(entries.Key())]) {
					t.Fatalf("%q has the value %q", entries.Key(), entries.Value())
				}
			}
			if entries.Err() != nil || !slices.Equal(got, want[:min(cmp.Or(top, len(want)), len(want))]) {
				t.Errorf("memory %d, top %d: %d entries, %v", memory, top, len(got), entries.Err())
			}
		}
	}
}

func TestSharesOfPartialResultsMergeApart(t *testing.T) {
	keys, want, _ := randomKeys(20_000, 9000)
	var files [2][3]bytes.Buffer
	for i := range files {
		g := newCounter(t, groups.Options{Workers: 2})
		_, err := count(g, 2, keys[i*len(keys)/2:][:len(keys)/2])
		if err := cmp.Or(err, g.WritePartial(t.Context(), &files[i][0], &files[i][1], &files[i][2])); err != nil {
			t.Fatal(err)
		}
	}
	whole := files[0][0].Bytes()
	changed := bytes.Clone(whole)
	changed[len(changed)/2]++
	for _, damaged := range [][]byte{nil, whole[:len(whole)-4], changed} {
		if err := newCounter(t, groups.Options{}).MergePartial(t.Context(), bytes.NewReader(damaged)); !errors.Is(err, groups.ErrDamaged) {
			t.Errorf("%d damaged bytes: %v", len(damaged), err)
		}
	}
	got := map[string]int64{}
	for share := range 3 {
		g := newCounter(t, groups.Options{Workers: 2})
		if err := g.MergePartial(t.Context(), &files[0][share], &files[1][share]); err != nil {
			t.Fatal(err)
		}
		collect(t, g, got)
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %d groups, want %d, or other counts", len(got), len(want))
	}
}

func TestFailuresAreReported(t *testing.T) {
	keys, _, _ := randomKeys(20_000, 9000)
	g := newCounter(t, groups.Options{Workers: 1, Memory: 100_000, TempDir: filepath.Join(t.TempDir(), "missing")})
	if _, err := count(g, 1, keys); !option.Asks(err, "TempDir") {
		t.Errorf("missing folder: %v", err)
	}
	g = newCounter(t, groups.Options{Workers: 1})
	_, err := count(g, 1, keys)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := cmp.Or(err, g.Each(ctx, func(int, groups.Part[counts]) error { cancel(); return nil })); !errors.Is(err, context.Canceled) {
		t.Errorf("cancellation: %v", err)
	}
}

func TestJoinedKeysSortAndSplitAsTheirColumns(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var joiner groups.Joiner
	for _, alphabet := range []string{"a,\x02", "\x00\x01\x02a"} {
		columns := [2][]string{}
		for i := range 400 {
			text := make([]byte, random.IntN(40)>>random.IntN(6))
			for at := range text {
				text[at] = alphabet[random.IntN(len(alphabet))]
			}
			columns[i%2] = append(columns[i%2], string(text))
		}
		keys := joiner.Join(200, column(columns[0]...), column(columns[1]...))
		for a := range 200 {
			if fields := groups.SplitKey(nil, keys.Text(a), 2); string(fields[0]) != columns[0][a] || string(fields[1]) != columns[1][a] {
				t.Fatalf("%q, %q came back as %q", columns[0][a], columns[1][a], fields)
			}
			for b := range a {
				if bytes.Compare(keys.Text(a), keys.Text(b)) != cmp.Or(cmp.Compare(columns[0][a], columns[0][b]), cmp.Compare(columns[1][a], columns[1][b])) {
					t.Fatalf("%q and %q are out of order", keys.Text(a), keys.Text(b))
				}
			}
		}
	}
}

func TestTopKeepsTheFirst(t *testing.T) {
	items := rand.New(rand.NewPCG(1, 2)).Perm(70_000)
	for _, limit := range []int{0, 1, 7, 40_000, 80_000} {
		top := groups.NewTop(limit, cmp.Compare[int])
		for _, item := range items {
			top.Offer(item)
		}
		want := slices.Sorted(slices.Values(items))[:min(cmp.Or(limit, len(items)), len(items))]
		bar, full := top.Bar()
		if dropped := len(want) < len(items); full != dropped || top.Dropped() != dropped || full && bar != limit-1 || !slices.Equal(top.Sorted(), want) {
			t.Errorf("limit %d: bar %d, full %v", limit, bar, full)
		}
	}
}
