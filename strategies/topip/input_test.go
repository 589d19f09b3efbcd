package topip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

func csv(delimiter byte) records.Format { return records.Format{Delimiter: delimiter} }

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
		{"third field", " a \t b 1.1.1.1\n2.2.2.2 2.2.2.2\nc d [::1]:80 e\n", Options{Field: "3"}, "[{1.1.1.1 1} {::1 1}] [2]"},
		{"long lines", long + " 1.1.1.1 " + long + "\nx 1.1.1.1" + long + "\nx 1.1.1.1\n", Options{Field: "2"}, "[{1.1.1.1 2}] [2]"},
		{
			"CSV", "note,ip\r\n\"a,\n2.2.2.2\", 1.1.1.1 \r\nb,\"1.1.1.1\",more\r\nc,1.1.1.1 x\r\n\r\nshort\r\n,::1\r\n",
			Options{Field: "2", Format: csv(',')}, "[{1.1.1.1 2} {::1 1}] [1 5 7]",
		},
		{"rows of empty cells", "a,::1\r\n,\r\n\"\",\"\"\r\n , \r\nb,\r\n", Options{Field: "2", Format: csv(',')}, "[{::1 1}] [5]"},
		{"quoted fields of a log", `"GET / HTTP/1.1" 1.1.1.1` + "\n", Options{Field: "2", Format: csv(' ')}, "[{1.1.1.1 1}] []"},
		{"comments", "#1.1.1.1 1.1.1.1\n# 1.1.1.1\n; 1.1.1.1\nx ::1\n", Options{Field: "2", Format: records.Format{Comment: ";"}}, "[{::1 1}] []"},
		{"comments in CSV", "#a,1.1.1.1\nx,::1\n# end\n", Options{Field: "2", Format: csv(',')}, "[{::1 1}] []"},
		{"first and last lines", "::1\n::2\n::3\n", Options{Format: records.Format{Skip: 1, SkipLast: new(1)}}, "[{::2 1}] []"},
		{"forwarded lists", "::1, ::2 x\n\"::1,::2\"\n1.1.1.1:80,x\nunknown, ::2\n", Options{}, "[{::1 2} {1.1.1.1 1}] [4]"},
		{"after a text", "a from b from 1.1.1.1: bye from ::2\nnone\nno\nfrom [::1]:22\nfrom 1.1.1.1.example.net\n", Options{After: "from"}, "[{1.1.1.1 1} {::1 1}] [2 3 5]"},
		{"after a text in a column", `{"m":"to ::1","n":"to ::2"}`, Options{Field: "n", After: "to ", Format: records.Format{Name: "json"}}, "[{::2 1}] []"},
		{"a name", "when;Source\n1;::1\n2;\n3;-\n", Options{Field: "source"}, "[{::1 1}] [3 4]"},
		{"conditions", "ip,status\n::1,500\n::2,200\nx,200\n", Options{Where: []string{"status>=500"}}, "[{::1 1}] []"},
		{"conditions by position", "::1,a,b\n::2,c\n", Options{Where: []string{"2=c"}, Format: csv(',')}, "[{::2 1}] []"},
		{"networks", "1.2.3.4\n1.2.3.255\n::ffff:1.2.3.0\n1.2.4.1\n1:2:3:4::5\n1:2:3::\n", Options{Prefix: Prefix{24, 48}}, "[{1.2.3.0 3} {1:2:3:: 2} {1.2.4.0 1}] []"},
		{"long prefixes", "1.2.3.4\n1::1:ff\n1::1:0\n", Options{Prefix: Prefix{IPv6: 120}}, "[{1::1:0 2} {1.2.3.4 1}] []"},
		{"a dot between fields", "::1.2.3.4\n", Options{Format: csv('.')}, "[{::1 1}] []"},
	} {
		sources := save(t, "in", c.text)
		for _, strategy := range []string{"", "read=mmap/parse=swar", "read=bufio/parse=netip/count=strings"} {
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
	f.Add("a,1.1.1.1\r\n\"x\n\"\"\",\"2.2.2.2\",c\n\n,\nshort\nb,1.1.1.1 x\nb, ::1 \nb,255.255.255.2555\n#,::2\n", uint8(1))
	f.Add("1.1.1.1\n\"1.1.1.1\" \n5\",1.1.1.1\n\"\"\"::1\"\"\"\n", uint8(0))
	f.Add(strings.Repeat(",", 2*batchText)+"\n"+strings.Repeat("1.2.3.4\n\n", batchText/4), uint8(0))
	f.Fuzz(func(t *testing.T, text string, index uint8) {
		index %= 4
		text = "::,::,::,::\n" + strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "") + "\n"
		want := input{counts: map[netip.Addr]uint64{}}
		for data := []byte(text); len(data) > 0; {
			var record records.Record
			length, _ := record.Split(data, ',')
			if length == 0 {
				return // A quote is left open.
			}
			if int(index) < len(record.Fields) && data[0] != '#' {
				if addr, ok := anyParser.Parse(slices.Grow(bytes.Clone(bytes.TrimSpace(record.Fields[index])), address.Padding)); ok {
					want.counts[addr.NetIP()]++
				}
			}
			data = data[length:]
		}
		o := Options{Field: fmt.Sprint(index + 1), Format: records.Format{Delimiter: ',', SkipBad: true}, Memory: LeastMemory}
		result, err := Run(t.Context(), []blocks.Source{blocks.Stream("in", strings.NewReader(text))}, o)
		if err != nil || !slices.Equal(result.Top, want.top(DefaultK)) {
			t.Errorf("got %v, %v; want %v", result, err, want.top(DefaultK))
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
			result, err := runSqueezed(t.Context(), sources, o, 0)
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
	if _, err := Run(t.Context(), wide, Options{BlockSize: 64 << 20, Memory: LeastMemory}); !errors.Is(err, ErrMemory) {
		t.Errorf("large blocks give %v", err)
	}
	long := save(t, "in", "::1,"+strings.Repeat("x", 4<<20)+"\n")
	if _, err := Run(t.Context(), long, Options{Format: csv(','), Memory: LeastMemory}); !errors.Is(err, blocks.ErrTooLong) || !option.Asks(err, memoryOption) {
		t.Errorf("a long record gives %v", err)
	}
	j, err := newJob(save(t, "in", "::1\n::1\n::2\n::2\n::3\n")[0], Options{K: 3})
	if err != nil {
		t.Fatal(err)
	}
	j.budget.ranks = 2
	if _, err := runJob(t.Context(), j); !errors.Is(err, ErrMemory) {
		t.Errorf("a ranking too long gives %v", err)
	}
}
