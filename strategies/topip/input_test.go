package topip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func TestFormsOfInput(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	for _, c := range []struct {
		name, text string
		options    Options
		want       string
	}{
		{"empty", "", Options{}, "[] []"},
		{"blank lines", "\n \t\r\n1.1.1.1\n\n\n", Options{}, "[{1.1.1.1 1}] []"},
		{"order of ties", "::1\n10.0.0.1\n9.0.0.1\n::\n", Options{}, "[{9.0.0.1 1} {10.0.0.1 1} {:: 1} {::1 1}] []"},
		{"byte order marks", "\ufeff1.1.1.1\r\n\ufeff1.1.1.1", Options{}, "[{1.1.1.1 2}] []"},
		{"carriage returns", "1.1.1.1 a\r-\r1.1.1.1\r", Options{}, "[{1.1.1.1 2}] [2]"},
		{"UTF-16", "\xff\xfe:\x00:\x001\x00\n\x00", Options{}, "[{::1 1}] []"},
		{"third field", " a \t b 1.1.1.1\n2.2.2.2 2.2.2.2\nc d [::1]:80 e\n", Options{Field: 3}, "[{1.1.1.1 1} {::1 1}] [2]"},
		{"long lines", long + " 1.1.1.1 " + long + "\nx 1.1.1.1" + long + "\nx 1.1.1.1\n", Options{Field: 2}, "[{1.1.1.1 2}] [2]"},
		{
			"CSV", "note,ip\r\n\"a,\n2.2.2.2\", 1.1.1.1 \r\nb,\"1.1.1.1\",more\r\nc,1.1.1.1 x\r\n\r\nshort\r\n,::1\r\n",
			Options{Field: 2, Delimiter: ','}, "[{1.1.1.1 2} {::1 1}] [1 5 7]",
		},
		{"rows of empty cells", "a,::1\r\n,\r\n\"\",\"\"\r\n , \r\nb,\r\n", Options{Field: 2, Delimiter: ','}, "[{::1 1}] [5]"},
		{"quoted fields of a log", `"GET / HTTP/1.1" 1.1.1.1` + "\n", Options{Field: 2, Delimiter: ' '}, "[{1.1.1.1 1}] []"},
		{"a dot between fields", "::1.2.3.4\n", Options{Delimiter: '.'}, "[{::1 1}] []"},
	} {
		sources := save(t, "in", c.text)
		for _, strategy := range []string{"", "read=mmap/parse=swar", "read=bufio/parse=netip"} {
			for _, blockSize := range []int{13, 0} {
				c.options.Strategy, c.options.BlockSize = strategy, blockSize
				result, err := Run(t.Context(), sources, c.options)
				if err != nil {
					t.Fatalf("%s: %v", c.name, err)
				}
				var skipped []int64
				for _, place := range result.FirstSkipped {
					skipped = append(skipped, place.Line)
				}
				if got := fmt.Sprint(result.Top, skipped); got != c.want {
					t.Errorf("%s, %q, blocks of %d: got %s, want %s", c.name, strategy, blockSize, got, c.want)
				}
			}
		}
	}
}

// FuzzCSV checks the reading of many records at once against that of one at a time.
func FuzzCSV(f *testing.F) {
	f.Add("a,1.1.1.1\r\n\"x\n\"\"\",\"2.2.2.2\",c\n\n,\nshort\nb,1.1.1.1 x\nb, ::1 \nb,255.255.255.2555\n", uint8(1))
	f.Add("1.1.1.1\n\"1.1.1.1\" \n5\",1.1.1.1\n1.1.1.1\r,\n\"\"\"::1\"\"\"\n", uint8(0))
	f.Add(strings.Repeat(",", 2*batchText)+"\n"+strings.Repeat("1.2.3.4\n\n", batchText/4), uint8(0))
	f.Fuzz(func(t *testing.T, text string, index uint8) {
		data := slices.Grow([]byte(text), blocks.Padding)
		length, _ := records.Framer(',')(data)
		j := &job{Options: Options{Field: int(index)%4 + 1, Delimiter: ','}, parser: address.SIMD()}
		fast, careful := newLineReader(j), &csvReader{lineReader: newLineReader(j)}
		var got batch
		_ = fast.read(&blocks.Block{Data: data[:length]}, func(b *batch) error {
			got = batch{append(got.v4, b.v4...), append(got.v6, b.v6...)}
			return nil
		})
		for at := 0; at < length; {
			at += careful.addRecord(data[:length], at)
		}
		describe := func(b batch, c census) string {
			slices.Sort(b.v4)
			return fmt.Sprint(b, c.skipped, c.first)
		}
		if got, want := describe(got, fast.lines), describe(careful.batch, careful.lines); got != want {
			t.Errorf("got %.300s, want %.300s", got, want)
		}
	})
}

func TestLineLongerThanAnyRecord(t *testing.T) {
	text := "1.1.1.1 " + strings.Repeat("x", blocks.MaxRecord+1<<20) + "\n1.1.1.1\n"
	result, err := Run(t.Context(), []blocks.Source{blocks.Stream("in", strings.NewReader(text))}, Options{})
	if err != nil || fmt.Sprint(result.Top) != "[{1.1.1.1 2}]" {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestWrongFieldSuggestsTheRightOne(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"#Fields: date time c-ip\n2026-01-01 12:30:45 1.1.1.1\n", Options{}, "try --field 3"},
		{"1.1.1.1 - -\n", Options{Field: 2}, "try --field 1"},
		{"when;ip\n1 May;::1\n", Options{}, "try --field 2 --delimiter ';'"},
		{"1 May,\"a,b\",1.1.1.1\n", Options{Delimiter: ','}, "try --field 3"},
		{"x 1.1.1.1 y\n", Options{Delimiter: ','}, "try --field 2 without --delimiter"},
		{"a\nb\n1.1.1.1\n", Options{}, "no other field"},
		{":\x00:\x001\x00\n\x00", Options{}, "--encoding utf-16le"},
	} {
		if _, err := Run(t.Context(), save(t, "in", c.text), c.options); !errors.Is(err, ErrNoAddresses) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func compress(t *testing.T, text string, wrap func(io.Writer) (io.WriteCloser, error)) string {
	var packed bytes.Buffer
	w, err := wrap(&packed)
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(w, text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestRotatedLogs(t *testing.T) {
	in := makeInput(2000, 500)
	gz := compress(t, in.String(), func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil })
	zst := compress(t, in.String(), func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) })
	sources := slices.Concat(save(t, "1.gz", gz), save(t, "2", in.String()), save(t, "3.zst", zst), save(t, "4.gz", gz))
	want := in.top(DefaultK)
	for i := range want {
		want[i].Count *= 4
	}
	in.skipped = slices.Repeat(in.skipped, 4)
	eachCounter(t, func(t *testing.T, o Options, _ bool) {
		for _, o.Workers = range []int{2, 7} {
			result, err := runSqueezed(t.Context(), sources, o, 0, 0)
			if in.check(t, result, err, want); result.FirstSkipped[0].Input != sources[0].Name {
				t.Errorf("the first skipped line is %v", result.FirstSkipped[0])
			}
		}
	})
	if _, err := Run(t.Context(), save(t, "cut.gz", gz[:len(gz)/2]), Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a file cut short gives %v", err)
	}
}

func TestCapAboveWhatTheMachineHas(t *testing.T) {
	sources := save(t, "in", "::1\n1.1.1.1\n::1\n")
	eachCounter(t, func(t *testing.T, o Options, _ bool) {
		o.Memory, o.K = 1<<50, 1<<40
		result, err := Run(t.Context(), sources, o)
		if err != nil || fmt.Sprint(result.Top) != "[{::1 2} {1.1.1.1 1}]" {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func TestWhatCannotFitIsRefused(t *testing.T) {
	// A zstd frame that asks for a window of 128 MiB, and then holds one last block of four bytes.
	wide := save(t, "long.zst", "\x28\xb5\x2f\xfd\x00\x88\x21\x00\x00::1\n")
	if _, err := Run(t.Context(), wide, Options{Memory: LeastMemory}); !errors.Is(err, ErrMemory) {
		t.Errorf("a wide zstd window gives %v", err)
	}
	if _, err := Run(t.Context(), nil, Options{BlockSize: 64 << 20, Memory: LeastMemory}); !errors.Is(err, ErrMemory) {
		t.Errorf("large blocks give %v", err)
	}
	long := save(t, "in", "::1,"+strings.Repeat("x", 4<<20)+"\n")
	if _, err := Run(t.Context(), long, Options{Delimiter: ',', Memory: LeastMemory}); !errors.Is(err, blocks.ErrTooLong) || !strings.Contains(err.Error(), "--memory") {
		t.Errorf("a long record gives %v", err)
	}
	j, err := newJob(save(t, "in", "::1\n::2\n::3\n"), Options{K: 3})
	if err != nil {
		t.Fatal(err)
	}
	j.budget.ranks = 2
	if _, err := j.run(t.Context()); !errors.Is(err, ErrMemory) {
		t.Errorf("a ranking too long gives %v", err)
	}
}
