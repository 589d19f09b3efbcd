package topip

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// An input is a text, with what its maker knows that it holds.
type input struct {
	strings.Builder
	counts  map[netip.Addr]uint64
	skipped []int64
}

// makeInput draws lines from so many addresses, half of them skewed, in every spelling.
func makeInput(lines, keys int) *input {
	r := rand.New(rand.NewPCG(1, 2))
	in := &input{counts: map[netip.Addr]uint64{}}
	for line := range lines {
		if r.IntN(50) == 0 {
			in.WriteString([]string{"-\n", "1.2.3.4.example.net - -\n", "256.1.1.1\r\n"}[r.IntN(3)])
			in.skipped = append(in.skipped, int64(line+1))
			continue
		}
		key := r.IntN(keys)
		if line%2 == 0 {
			key = keys/(key+1) - 1
		}
		addr := netip.AddrFrom4([4]byte{byte(key * 37), byte(key >> 16), byte(key >> 8), byte(key)})
		spellings := []string{"%s\n", "%s\n", "%s - - \"GET /\"\r\n", "  %s:80\n", "::ffff:%s\tx\n"}
		if key%3 == 1 {
			addr = netip.AddrFrom16([16]byte{byte(key % 5), 9: byte(key >> 16), 14: byte(key >> 8), byte(key)})
			spellings = []string{"%s\n", "\"[%s]:443\" x\n"}
		}
		fmt.Fprintf(in, spellings[r.IntN(len(spellings))], addr)
		in.counts[addr]++
	}
	return in
}

func (in *input) top(k int) []Entry {
	var top []Entry
	for _, addr := range slices.SortedFunc(maps.Keys(in.counts), netip.Addr.Compare) {
		top = append(top, Entry{addr, in.counts[addr]})
	}
	slices.SortStableFunc(top, func(a, b Entry) int { return cmp.Compare(b.Count, a.Count) })
	return top[:min(k, len(top))]
}

func (in *input) check(t *testing.T, result *Result, err error, want []Entry) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(result.Top, want) {
		t.Errorf("got %d entries, starting %v\nwant %d, starting %v", len(result.Top), result.Top[:min(len(result.Top), 3)], len(want), want[:3])
	}
	var lines []int64
	for _, place := range result.FirstSkipped {
		lines = append(lines, place.Line)
	}
	if result.Skipped != int64(len(in.skipped)) || !slices.Equal(lines, in.skipped[:reported]) {
		t.Errorf("skipped %d, from %v; want %d, from %v", result.Skipped, lines, len(in.skipped), in.skipped[:reported])
	}
}

func save(t *testing.T, name, text string) []blocks.Source {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return []blocks.Source{blocks.File(path)}
}

// runSqueezed runs all the workers, however small the input. Unless it is zero, counting is less memory than any cap leaves.
func runSqueezed(ctx context.Context, sources []blocks.Source, o Options, counting int64) (*Result, error) {
	j, err := newJob(blocks.Join(sources...), o)
	if err != nil {
		return nil, err
	}
	j.plan.Workers = o.Workers
	j.budget.counting = cmp.Or(counting, j.budget.counting)
	j.budget.limitReading(&j.source, &j.plan, j.inputs)
	return runJob(ctx, j)
}

func runJob(ctx context.Context, j *job) (*Result, error) {
	partial, err := j.count(ctx)
	if err != nil {
		return nil, err
	}
	defer partial.Close()
	return partial.Result(ctx, nil)
}

func eachCounter(t *testing.T, test func(t *testing.T, o Options, inMemory bool)) {
	for _, name := range count.Names() {
		t.Run(name, func(t *testing.T) {
			o := Options{Strategy: "count=" + name, Workers: 3, BlockSize: 4096, TempDir: t.TempDir()}
			test(t, o, slices.Contains([]string{"strings", "integers", "sharded", "private"}, name))
			if left, err := os.ReadDir(o.TempDir); len(left) > 0 || err != nil {
				t.Errorf("left behind: %v, %v", left, err)
			}
		})
	}
}

func TestEveryStrategyAgrees(t *testing.T) {
	in := makeInput(400, 200)
	sources, want := save(t, "in.log", strings.TrimSuffix(in.String(), "\n")), in.top(30)
	r := rand.New(rand.NewPCG(3, 4))
	for _, name := range Strategies().All() {
		o := Options{K: 30, Strategy: name, Workers: 1 + r.IntN(4), BlockSize: []int{7, 64, 1000, 0}[r.IntN(4)], Memory: LeastMemory}
		t.Run(fmt.Sprintf("%s,%d,%d", name, o.Workers, o.BlockSize), func(t *testing.T) {
			result, err := Run(t.Context(), sources, o)
			in.check(t, result, err, want)
		})
	}
}

func TestAnyWorkersAndAnyK(t *testing.T) {
	in := makeInput(3000, 2000)
	sources := save(t, "in.log", in.String())
	eachCounter(t, func(t *testing.T, o Options, _ bool) {
		for _, c := range []struct{ workers, blockSize, k int }{{1, 1 << 20, 3}, {7, 5, 500}, {64, 300, 1 << 40}} {
			o.Workers, o.BlockSize, o.K = c.workers, c.blockSize, c.k
			result, err := runSqueezed(t.Context(), sources, o, 0)
			in.check(t, result, err, in.top(c.k))
		}
	})
}

func TestTooLittleMemory(t *testing.T) {
	in := makeInput(30_000, 100_000)
	sources, want := save(t, "in.log", in.String()), in.top(5000)
	eachCounter(t, func(t *testing.T, o Options, inMemory bool) {
		o.K = len(want)
		result, err := runSqueezed(t.Context(), sources, o, 20_000)
		if inMemory {
			if !errors.Is(err, ErrMemory) {
				t.Errorf("got %v, want ErrMemory", err)
			}
			return
		}
		if in.check(t, result, err, want); result.TempBytes == 0 {
			t.Error("nothing was spilled")
		}
		if o.Strategy == "count=partitions" || o.Strategy == "count=twopass" {
			return // Package counter has a folder of its own, and its own test of failures there.
		}
		j, err := newJob(sources[0], o)
		if err != nil {
			t.Fatal(err)
		}
		j.budget.counting, j.dir.Capacity = 20_000, 10_000
		if _, err := runJob(t.Context(), j); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("on a full disk, got %v", err)
		}
	})
}

func TestBucketsAreSplitAgain(t *testing.T) {
	in := makeInput(1000, 1000)
	const roomForTwo = 2 * 2 * 130
	result, err := runSqueezed(t.Context(), save(t, "in.log", in.String()), Options{K: 1000, Strategy: "count=buckets", Workers: 1}, roomForTwo)
	in.check(t, result, err, in.top(1000))
}

func TestOnlyBucketsSpillWhatFits(t *testing.T) {
	sources := save(t, "in.log", makeInput(3000, 2000).String())
	eachCounter(t, func(t *testing.T, o Options, _ bool) {
		if result, err := Run(t.Context(), sources, o); err != nil || (result.TempBytes > 0) != (o.Strategy == "count=buckets") {
			t.Errorf("got %+v, %v", result, err)
		}
	})
}

func TestTwoPassesProveOrFallBack(t *testing.T) {
	in := makeInput(10_000, 100_000)
	file := save(t, "in.log", in.String())
	for _, c := range []struct {
		sources  []blocks.Source
		k        int
		fallback string
	}{
		{file, 10, ""},
		{file, 1000, "not skewed enough"},
		{[]blocks.Source{blocks.Stream("pipe", strings.NewReader(in.String()))}, 10, "cannot be read twice"},
	} {
		result, err := Run(t.Context(), c.sources, Options{K: c.k, Strategy: "count=twopass"})
		in.check(t, result, err, in.top(c.k))
		if notices := fmt.Sprint(result.Notices); !strings.Contains(notices, c.fallback) || strings.Contains(notices, "in partitions") != (c.fallback != "") {
			t.Errorf("k=%d: notices %q, want %q", c.k, notices, c.fallback)
		}
	}
}

// cancelling is an endless input that cancels the job when it is first read.
type cancelling context.CancelFunc

func (c cancelling) Read(p []byte) (int, error) {
	c()
	return copy(p, "1.2.3.4\n"), nil
}

func TestFailureGivesNoResult(t *testing.T) {
	text := makeInput(8000, 2000).String()
	broken := errors.New("broken")
	eachCounter(t, func(t *testing.T, o Options, _ bool) {
		for _, fanOut := range blocks.FanOut.Names() {
			o.Strategy += "/fanout=" + fanOut
			ctx, cancel := context.WithCancel(t.Context())
			for want, tail := range map[error]io.Reader{broken: iotest.ErrReader(broken), context.Canceled: cancelling(cancel)} {
				ctx := map[error]context.Context{broken: t.Context(), context.Canceled: ctx}[want]
				source := blocks.Stream("pipe", io.MultiReader(strings.NewReader(text), tail))
				if result, err := Run(ctx, []blocks.Source{source}, o); result != nil || !errors.Is(err, want) {
					t.Errorf("%s: got %v, want %v", o.Strategy, err, want)
				}
			}
			cancel()
		}
	})
}

// writePartial returns the summary and then the shares.
func writePartial(t *testing.T, p *Partial, complete bool) (parts [4]bytes.Buffer) {
	defer p.Close()
	if err := p.Write(t.Context(), &parts[0], []io.Writer{&parts[1], &parts[2], &parts[3]}, complete); err != nil {
		t.Fatal(err)
	}
	return parts
}

func TestPartialResultsMerge(t *testing.T) {
	in := makeInput(6000, 4000)
	source, size := save(t, "in.log", in.String())[0], int64(in.Len())
	eachCounter(t, func(t *testing.T, o Options, _ bool) {
		scan := func(start, end int64) *Partial {
			line := int64(strings.Count(in.String()[:start], "\n")) + 2
			p, err := Scan(t.Context(), source.Select(func(list *blocks.List) error {
				list.Narrow(blocks.Selection{Start: start, End: end, Line: line})
				return nil
			}), o)
			if err != nil {
				t.Fatal(err)
			}
			return p
		}
		first, second := writePartial(t, scan(0, size/2), false), writePartial(t, scan(size/2, size), false)
		whole := scan(0, 0)
		defer whole.Close()
		// Each share is merged apart, and keeps only its best.
		for share := 1; share < len(first); share++ {
			p, summaries := scan(0, 0), [2]io.Reader{}
			if share == 1 {
				summaries = [2]io.Reader{&first[0], &second[0]}
			}
			err := errors.Join(p.Merge(t.Context(), summaries[0], []io.Reader{&first[share]}), p.Merge(t.Context(), summaries[1], []io.Reader{&second[share]}))
			best := writePartial(t, p, true)
			if err := errors.Join(err, whole.Merge(t.Context(), &best[0], []io.Reader{&best[1], &best[2], &best[3]})); err != nil {
				t.Fatal(err)
			}
		}
		result, err := whole.Result(t.Context(), nil)
		in.check(t, result, err, in.top(DefaultK))
	})
}
