package groupby_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupby"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

func writeFile(t testing.TB, text string) blocks.Source {
	path := filepath.Join(t.TempDir(), "in.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return blocks.File(path)
}

func rational(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(strings.TrimSpace(text))
	return r
}

func plain(r *big.Rat, places int) string {
	text := r.FloatString(places)
	if places > 0 {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// aggregates works out sum, min, max and mean with rationals.
func aggregates(values []*big.Rat) []string {
	if len(values) == 0 {
		return []string{"", "", "", ""}
	}
	sum := new(big.Rat)
	for _, v := range values {
		sum.Add(sum, v)
	}
	mean, places := new(big.Rat).Quo(sum, big.NewRat(int64(len(values)), 1)), 0
	for scaled := new(big.Rat).Abs(mean); scaled.Sign() > 0 && scaled.Cmp(big.NewRat(1e14, 1)) < 0; places++ {
		scaled.Mul(scaled, big.NewRat(10, 1))
	}
	return []string{plain(sum, 60), plain(slices.MinFunc(values, (*big.Rat).Cmp), 60), plain(slices.MaxFunc(values, (*big.Rat).Cmp), 60), plain(mean, places)}
}

var (
	usualValues = []string{"", "0", "-0.0", "1", "12.50", "-7.25", "0.001", "99999.9", "0.1", "0.2", "123456789.125"}
	hardValues  = append([]string{
		"999999999999999999", "-999999999999999999", "9223372036854775807", "900000000000000", "1e30", "-1e30", " +5 ", "1e-25",
		"0.10000000000000000001", "0.00000000000000123", "123456789012345678901234567890.5",
	}, usualValues...)
	allAggregates = []string{"sum:value", "min:3", "max:value", "mean:VALUE", "count"}
)

// table returns a file with the columns a, b, value and state, and its groups by a and b where the state is on.
func table(random *rand.Rand, rows, keys int, values []string) (text string, want [][]string) {
	odd := []string{"", "北京", "a,b", "line\nbreak", `say "hi"`, "k", "k\x00", strings.Repeat("long", 20)}
	file, groups, counts := []byte("a,b,value,state\n"), map[[2]string][]*big.Rat{}, map[[2]string]int{}
	for range rows {
		key := [2]string{fmt.Sprint("k", random.IntN(keys)), odd[random.IntN(len(odd))>>1]}
		if random.IntN(4) == 0 {
			key[0] = odd[random.IntN(len(odd))]
		}
		value, state := values[random.IntN(len(values))], []string{"on", "on", "once"}[random.IntN(3)]
		for _, field := range key {
			if strings.ContainsAny(field, ",\n\"") {
				field = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
			}
			file = append(file, field+","...)
		}
		if file = append(file, value+","+state+"\n"...); state == "on" {
			if counts[key]++; value != "" {
				groups[key] = append(groups[key], rational(value))
			}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		want = append(want, slices.Concat(key[:], aggregates(groups[key]), []string{fmt.Sprint(counts[key])}))
	}
	return string(file), want
}

func check(t *testing.T, source blocks.Source, options groupby.Options, want [][]string) *groupby.Result {
	t.Helper()
	result, err := groupby.Run(t.Context(), source, options)
	if err != nil {
		t.Fatalf("%+v: %v", options, err)
	}
	for i := range min(len(want), len(result.Rows)) {
		if !slices.Equal(result.Rows[i], want[i]) {
			t.Fatalf("%+v, row %d:\ngot  %q\nwant %q", options, i, result.Rows[i], want[i])
		}
	}
	if len(result.Rows) != len(want) {
		t.Fatalf("%+v: got %d rows, want %d", options, len(result.Rows), len(want))
	}
	return result
}

func question(aggregates ...string) groupby.Options {
	return groupby.Options{Keys: []string{"a", "2"}, Aggregates: aggregates, Where: []string{"state=on"}}
}

func TestEveryStrategyIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, values := range [][]string{usualValues, hardValues, hardValues[:1], hardValues[3:4]} {
		text, want := table(random, 600, 6, values)
		source := writeFile(t, text)
		for i, name := range groupby.Strategies().All() {
			options := question(allAggregates...)
			options.Strategy, options.Workers, options.BlockSize = name, []int{1, 2, 3, 7}[i%4], []int{5, 64, 300, 4096, 0, 1000, 17}[i%7]
			check(t, source, options, want)
		}
	}
}

func TestFloatsPrintedInFullAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, powers := range []int{1, 8, 20, 45} {
		values := slices.Clone(usualValues)
		for range 500 {
			value := random.NormFloat64() * math.Pow10(random.IntN(powers)-powers/2)
			values = append(values, strconv.FormatFloat(value, 'g', -1, 64), fmt.Sprintf("%.18e", value))
		}
		for _, keys := range []int{1, 2000} {
			text, want := table(random, 5000, keys, values)
			for _, strategy := range []string{"", "table=sharded"} {
				options := question(allAggregates...)
				options.Strategy, options.Workers, options.BlockSize = strategy, 3, 4096
				check(t, writeFile(t, text), options, want)
			}
		}
	}
}

func TestSumsOutgrow128Bits(t *testing.T) {
	const large = "-999999999.9999999999"
	text := "k,v\na,1e-28\n" + strings.Repeat("a,"+large+"\n", 100)
	want := aggregates(append(slices.Repeat([]*big.Rat{rational(large)}, 100), rational("1e-28")))
	check(t, writeFile(t, text), groupby.Options{Aggregates: []string{"sum:v", "min:v", "max:v", "mean:v"}}, [][]string{want})
}

func TestMeansRoundToFifteenDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for places := range 12 {
		text, want := "k,v\n", [][]string{}
		for key := range 200 {
			var values []*big.Rat
			for range 1 + random.IntN(7) {
				value := plain(new(big.Rat).Mul(big.NewRat(random.Int64N(2e17)-1e17, 1+random.Int64N(1<<random.IntN(57))), rational(fmt.Sprint("1e-", places))), places)
				text, values = text+fmt.Sprintf("k%03d,%s\n", key, value), append(values, rational(value))
			}
			want = append(want, []string{fmt.Sprintf("k%03d", key), aggregates(values)[3]})
		}
		check(t, writeFile(t, text), groupby.Options{Keys: []string{"k"}, Aggregates: []string{"mean:v"}, Format: records.Format{Decimal: '.'}}, want)
	}
}

func TestTopOrdersByTheFirstAggregateAndThenByKey(t *testing.T) {
	for _, values := range [][]string{usualValues, hardValues} {
		text, all := table(rand.New(rand.NewPCG(3, 4)), 12_000, 3000, values)
		source := writeFile(t, text)
		for i, aggregate := range allAggregates {
			var want [][]string
			numbers := map[string]*big.Rat{"": rational("-1e99")}
			for _, row := range all {
				want, numbers[row[2+i]] = append(want, []string{row[0], row[1], row[2+i]}), rational(cmp.Or(row[2+i], "-1e99"))
			}
			slices.SortStableFunc(want, func(a, b []string) int { return numbers[b[2]].Cmp(numbers[a[2]]) })
			for _, top := range []int{1, 700, len(want) + 1} {
				options := question(aggregate)
				options.Top = top
				check(t, source, options, want[:min(top, len(want))])
			}
		}
	}
}

func TestGroupsThatDoNotFitAreSpilled(t *testing.T) {
	text, want := table(rand.New(rand.NewPCG(5, 6)), 60_000, 20_000, hardValues)
	options := question(allAggregates...)
	options.Memory, options.BlockSize = 64e6, 1<<20
	if result := check(t, writeFile(t, text), options, want); result.TempBytes == 0 {
		t.Error("nothing was spilled")
	}
}

func TestWithoutKeysThereIsOneGroupAndBlankRowsAreNotInIt(t *testing.T) {
	source := writeFile(t, "k,v\na,1.5\nb,\n,\n\nc,2.5\n,\r\n")
	check(t, source, groupby.Options{Keys: []string{"k"}}, [][]string{{"a", "1"}, {"b", "1"}, {"c", "1"}})
	check(t, source, groupby.Options{}, [][]string{{"3"}})
	check(t, source, groupby.Options{Aggregates: []string{"mean:v", "count"}}, [][]string{{"2", "3"}})
	result := check(t, source, groupby.Options{Aggregates: []string{"count", "sum:2"}, Where: []string{"v>9"}}, [][]string{{"0", ""}})
	if !slices.Equal(result.Columns, []string{"count", "sum_v"}) {
		t.Errorf("the columns are %q", result.Columns)
	}
}

func TestABadRowCountsNowhere(t *testing.T) {
	source := writeFile(t, "k,v,w\na,1,1\na,1,x\na,y,z\n\xff,1,1\n\xff,x,1\nb,"+strings.Repeat("9", 1001)+",1\na,1e30,2\n")
	for _, table := range []string{"locked", "sharded", "private", "open", "hybrid"} {
		options := groupby.Options{Keys: []string{"k"}, Aggregates: []string{"count", "min:v", "sum:w"}, Strategy: "table=" + table}
		_, err := groupby.Run(t.Context(), source, options)
		if at, ok := errors.AsType[*blocks.LineError](err); !ok || at.Line != 3 {
			t.Errorf("got %v, want an error on line 3", err)
		}
		options.Format.SkipBad = true
		if result := check(t, source, options, [][]string{{"a", "2", "1", "3"}}); result.Summary.Bad != 5 {
			t.Errorf("%d rows are bad, not 5", result.Summary.Bad)
		}
	}
}

func TestKeysThatDoNotDecodeAreRefused(t *testing.T) {
	_, err := groupby.Run(t.Context(), writeFile(t, "k,v\na,1\n\x81 ,2\n"), groupby.Options{Keys: []string{"k"}, Format: records.Format{Encoding: "gbk"}})
	if !errors.Is(err, blocks.ErrEncoding) {
		t.Errorf("got %v", err)
	}
}

func TestInvalidOptions(t *testing.T) {
	for name, options := range map[option.Name]groupby.Options{
		"Aggregates": {Aggregates: []string{"avg:v"}}, "Keys": {Keys: []string{""}}, "Where": {Where: []string{"v"}},
		"Top": {Top: -1}, "Memory": {Memory: 1e6}, "Workers": {Workers: -1},
	} {
		if err := options.Validate(); !errors.Is(err, option.ErrInvalid) || !option.Asks(err, name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := groupby.Run(ctx, writeFile(t, "k,v\na,1\n"), groupby.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMeasurementSamples(t *testing.T) {
	for _, path := range samples.Glob(t, "measurements/*.txt") {
		options := groupby.Options{Keys: []string{"1"}, Aggregates: []string{"min:2", "mean:2", "max:2"}, Format: records.Format{NoHeader: true}}
		result, err := groupby.Run(t.Context(), blocks.File(path), options)
		if err != nil {
			t.Fatal(err)
		}
		got, want := map[string]string{}, map[string]string{}
		for _, row := range result.Rows {
			for _, number := range row[1:] {
				// The challenge rounds a half upward.
				got[row[0]] += "/" + new(big.Rat).Add(rational(number), big.NewRat(1, 1e17)).FloatString(1)
			}
		}
		answer, _ := os.ReadFile(strings.TrimSuffix(path, "txt") + "out")
		for _, m := range regexp.MustCompile(`(?:^\{|, )(.+?)=([-.\d]+/[-.\d]+/[-.\d]+)`).FindAllStringSubmatch(string(answer), -1) {
			want[m[1]] = "/" + m[2]
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", path, got, want)
		}
	}
}
