package groupmax_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
	"github.com/bulkbench/bulkbench/strategies/records"
)

func writeFile(t testing.TB, text string) blocks.Source {
	path := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return blocks.File(path)
}

// awkward returns a file of n rows and its answer, worked out with rationals from the rows as they are made.
func awkward(random *rand.Rand, n, keys int, values []string, lineEnd string) (string, []groupmax.Row) {
	odd := []string{"", "北京", "a,b", "line\nbreak", `say "hi"`, `5" nail`, " a", strings.Repeat("long", 9), strings.Repeat("long", 9) + "er"}
	notes := []string{"plain", "", "\"x\ny,1,2\n\"", `"q""q"`, `in"side`}
	text, line := []byte("note,key,value"+lineEnd), int64(2)
	best := map[string]groupmax.Row{}
	order := func(a, b groupmax.Row) int {
		x, _ := new(big.Rat).SetString(strings.TrimSpace(a.Value))
		y, _ := new(big.Rat).SetString(strings.TrimSpace(b.Value))
		return cmp.Or(y.Cmp(x), cmp.Compare(a.Line, b.Line))
	}
	for range n {
		row := groupmax.Row{Key: fmt.Sprint("k", random.IntN(keys)), Value: values[random.IntN(len(values))], Line: line}
		if random.IntN(4) == 0 {
			row.Key = odd[random.IntN(len(odd))]
		}
		key := row.Key
		if strings.ContainsAny(key, ",\n") || random.IntN(5) == 0 {
			key = `"` + strings.ReplaceAll(key, `"`, `""`) + `"`
		}
		row.Text = notes[random.IntN(len(notes))>>random.IntN(3)] + "," + key + "," + row.Value
		written := row.Text + lineEnd + []string{"", lineEnd, ",," + lineEnd}[max(random.IntN(60)-57, 0)]
		text, line = append(text, written...), line+int64(strings.Count(written, "\n"))
		if old, known := best[row.Key]; row.Value != "" && (!known || order(row, old) < 0) {
			best[row.Key] = row
		}
	}
	return strings.TrimSuffix(string(text), lineEnd), slices.SortedFunc(maps.Values(best), order)
}

var (
	shortValues = []string{"", "0", "-0", "1", "1.0", "2.5", "-7", "99.9", "100", "0100"}
	hardValues  = append([]string{
		"9007199254740992", "9007199254740993", "9007199254740992.5", "1e2", " +100 ", "1e400", "2e400", "-1e400",
		"1e-400", "0.10000000000000000001", ".1", "2.500000000000000000001",
	}, shortValues...)
)

func everyStrategy(t *testing.T, test func(t *testing.T, options groupmax.Options)) {
	for i, name := range groupmax.Strategies().All() {
		options := groupmax.Options{
			Key: "KEY", Value: "3", Strategy: name,
			Workers: []int{1, 2, 3, 7, 64}[i%5], BlockSize: []int{5, 64, 300, 4096, 0, 1000, 17}[i%7],
			Memory: 400e6, // An emulator keeps a record of every page that a run has reserved.
		}
		t.Run(name, func(t *testing.T) { test(t, options) })
	}
}

func TestEveryStrategyIsRight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, lineEnd := range []string{"\n", "\r\n"} {
		for _, values := range [][]string{shortValues, hardValues} {
			text, want := awkward(random, 300, 60, values, lineEnd)
			source := writeFile(t, text)
			everyStrategy(t, func(t *testing.T, options groupmax.Options) {
				result, err := groupmax.Run(t.Context(), source, options)
				if err != nil || result.Header != "note,key,value" || !slices.Equal(result.Rows, want) {
					t.Fatalf("%v\ngot  %+v\nwant %+v", err, result, want)
				}
			})
		}
	}
}

func TestManyGroups(t *testing.T) {
	for _, values := range [][]string{shortValues, hardValues[:3]} {
		text, want := awkward(rand.New(rand.NewPCG(3, 4)), 70_000, 60_000, values, "\n")
		source := writeFile(t, text)
		for _, options := range []groupmax.Options{
			{Workers: 64, BlockSize: len(text) * 9 / 20},
			{Workers: 1, BlockSize: 100_000, Top: 10},
			{Memory: 64e6, BlockSize: 1 << 20, Top: 20_000},
			{Memory: 64e6, BlockSize: 1 << 20},
		} {
			options.Key, options.Value = "key", "value"
			result, err := groupmax.Run(t.Context(), source, options)
			if err != nil || !slices.Equal(result.Rows, want[:cmp.Or(options.Top, len(want))]) {
				t.Errorf("%+v is wrong: %v", options, err)
			} else if spilled := result.TempBytes > 0; spilled != (options.Memory > 0) {
				t.Errorf("%+v spilled %d bytes", options, result.TempBytes)
			}
		}
	}
}

func TestEveryStrategyNamesTheFirstBadRow(t *testing.T) {
	good := strings.Repeat("\"two\nlines\",a,1\n", 40)
	source := writeFile(t, "note,key,value\n"+good+"n,\xff,5\nn,a,9x\n"+good+"n,a\n\"n\"n,a,8\nn,\xff,3\nn,b,2\n")
	everyStrategy(t, func(t *testing.T, options groupmax.Options) {
		_, err := groupmax.Run(t.Context(), source, options)
		if at, ok := errors.AsType[*blocks.LineError](err); !ok || at.Line != 82 || !errors.Is(err, blocks.ErrEncoding) {
			t.Errorf("got %v, want an encoding error on line 82", err)
		}
		options.Format = records.Format{SkipBad: true}
		result, err := groupmax.Run(t.Context(), source, options)
		if err != nil {
			t.Fatal(err)
		}
		var lines []int64
		for _, bad := range result.Summary.FirstBad {
			lines = append(lines, bad.Line)
		}
		if result.Summary.Bad != 5 || !slices.Equal(lines, []int64{82, 83, 164, 165, 166}) || len(result.Rows) != 2 || result.Rows[0].Text != "n,b,2" {
			t.Errorf("got %+v, bad lines %v", result, lines)
		}
	})
}

type cancelOnRead func()

func (cancel cancelOnRead) Read([]byte) (int, error) {
	cancel()
	return 0, io.EOF
}

func TestEveryStrategyStops(t *testing.T) {
	head := "note,key,value\n" + strings.Repeat(strings.Repeat("n", 995)+",a,1\n", 70)
	broken := errors.New("broken disk")
	everyStrategy(t, func(t *testing.T, options groupmax.Options) {
		options.BlockSize = 4096
		failing := blocks.Stream("in", io.MultiReader(strings.NewReader(head), iotest.ErrReader(broken)))
		if _, err := groupmax.Run(t.Context(), failing, options); !errors.Is(err, broken) {
			t.Errorf("failing reader: %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancelled := blocks.Stream("in", io.MultiReader(strings.NewReader(head), cancelOnRead(cancel), strings.NewReader(head[15:])))
		if _, err := groupmax.Run(ctx, cancelled, options); !errors.Is(err, context.Canceled) {
			t.Errorf("cancellation: %v", err)
		}
	})
}

func TestMeasurementSamples(t *testing.T) {
	for _, path := range samples.Glob(t, "measurements/*.txt") {
		answer, _ := os.ReadFile(strings.TrimSuffix(path, "txt") + "out")
		want := map[string]string{}
		for _, m := range regexp.MustCompile(`(?:^\{|, )(.+?)=[-.\d]+/[-.\d]+/([-.\d]+)`).FindAllStringSubmatch(string(answer), -1) {
			want[m[1]] = m[2]
		}
		result, err := groupmax.Run(t.Context(), blocks.File(path), groupmax.Options{Key: "1", Value: "2", Format: records.Format{NoHeader: true}})
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]string{}
		for _, row := range result.Rows {
			got[row.Key] = row.Value
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", path, got, want)
		}
	}
}
