package datagen

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func generateTable(t *testing.T, spec File) ([]byte, Answers) {
	t.Helper()
	var out bytes.Buffer
	answers := Answers(t.TempDir())
	_, err := spec.WriteFile(t.Context(), &out, answers)
	mustDo(t, err)
	return out.Bytes(), answers
}

func parseTable(t *testing.T, text []byte, delimiter rune) [][]string {
	t.Helper()
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = delimiter
	rows, err := r.ReadAll()
	mustDo(t, err)
	return rows
}

func checkTableAnswer(t *testing.T, path string, delimiter rune, want [][]string) {
	t.Helper()
	text, err := os.ReadFile(path)
	mustDo(t, err)
	if got := parseTable(t, text, delimiter); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%s holds\n%.300s\nwant\n%.300s", path, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func cellNumber(cell string) float64 {
	n, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		panic(err)
	}
	return n
}

// firstOfEach keeps each key's first row.
func firstOfEach(rows [][]string, key int) (first [][]string) {
	seen := map[string]bool{}
	for _, row := range rows {
		if !seen[row[key]] {
			seen[row[key]], first = true, append(first, row)
		}
	}
	return first
}

func largestFirst(rows [][]string, value int) [][]string {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b []string) int {
		return cmp.Compare(cellNumber(b[value]), cellNumber(a[value]))
	})
}

// When these bytes change, raise the fixture's Version, or caches will serve the old ones.
func TestTablesKeepTheirBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	size := Size{Bytes: 1e6}
	for want, spec := range map[string]File{
		"bd9a0406b6c772c5": Market{Seed: 1, Size: size, Keys: MarketKeys, Skew: MarketSkew},
		"fa37f4dfba214fd6": Market{Seed: 2, Size: size, Keys: MarketKeys, Skew: MarketSkew},
		"018e7b9aec7155af": Measurements{Seed: 1, Size: size, Keys: 1e5, Skew: 1},
	} {
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			data, _ := generateTable(t, spec)
			if got := fmt.Sprintf("%.8x", sha256.Sum256(data)); got != want {
				t.Errorf("%+v on %d cores: %s, want %s", spec, cores, got, want)
			}
		}
	}
}

func TestGroupmaxAnswers(t *testing.T) {
	for _, form := range []Form{
		{}, {CRLF: true, LineBreaks: true}, {Quoted: true, LineBreaks: true, ExtraColumns: 3, KeyPrefix: 40},
	} {
		market := Market{Size: Size{Rows: 2000}, Keys: 50, Skew: 1, Form: form}
		data, answers := generateTable(t, market)
		rows := parseTable(t, data, ',')
		checkTableAnswer(t, answers.Path(GroupmaxAnswer), ',',
			append([][]string{market.Columns()}, firstOfEach(largestFirst(rows[1:], 10), 21)...))

		for _, sorted := range []bool{false, true} {
			data, answers = generateTable(t, Measurements{Size: Size{Rows: 5000}, Keys: 200, Sorted: sorted, Form: form})
			rows = parseTable(t, data, ';')
			checkTableAnswer(t, answers.Path(GroupmaxAnswer), ';', firstOfEach(largestFirst(rows, 1), 0))
			if got := slices.IsSortedFunc(rows, func(a, b []string) int {
				return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(cellNumber(a[1]), cellNumber(b[1])))
			}); got != sorted {
				t.Errorf("asked for sorted=%v, got %v", sorted, got)
			}
		}
	}
}

// This applies the rule to the text, a contract at a time, and counts the cases that it meets.
func TestTicksAnswers(t *testing.T) {
	const day, volume, clock, instrument, exchange = 0, 10, 19, 21, 44
	data, answers := generateTable(t, Market{Seed: 3, Size: Size{Rows: 15_000}, Keys: 60, Skew: MarketSkew})
	rows := parseTable(t, data, ',')[1:]
	type run struct {
		row          int
		label        string
		first, close float64
	}
	runs := map[string][]run{}
	for i, row := range rows {
		own, label, v := runs[row[instrument]], row[day]+row[clock][:5], cellNumber(row[volume])
		if len(own) == 0 || own[len(own)-1].label != label {
			own = append(own, run{i, label, v, v})
		}
		own[len(own)-1].close = max(own[len(own)-1].close, v)
		runs[row[instrument]] = own
	}
	byRow, met := map[int][]string{}, map[string]bool{}
	for name, own := range runs {
		kept := slices.Concat(own[:1], slices.DeleteFunc(own[1:], func(r run) bool { return r.close == 0 }))
		if len(kept) < len(own) {
			met["stray zero"] = true
		}
		for i, r := range kept {
			traded := r.close - r.first
			switch {
			case i == 0:
			case r.close < kept[i-1].close:
				met["restart"] = true
			default:
				traded = r.close - kept[i-1].close
				if r.label[:8] != kept[i-1].label[:8] && strings.HasPrefix(r.label[8:], "09") {
					met["new day in the morning"] = true
				}
			}
			byRow[r.row] = []string{r.label[8:], rows[r.row][exchange], strconv.Itoa(int(traded)), name}
		}
	}
	var minutes [][]string
	for _, row := range slices.Sorted(maps.Keys(byRow)) {
		minutes = append(minutes, byRow[row])
	}
	minutes = largestFirst(minutes, 2)
	checkTableAnswer(t, answers.Path(TicksAnswer), ',', minutes[:TicksTop])
	checkTableAnswer(t, answers.Path(TicksPerInstrumentAnswer), ',', firstOfEach(minutes, 3))
	if len(met) != 3 || len(runs) != 60 || len(rows[0]) != 46 {
		t.Errorf("%d columns and %d contracts, with only %v", len(rows[0]), len(runs), met)
	}
}

func TestContractsDiffer(t *testing.T) {
	f, seen := marketWriter{contracts: 100_000}, map[string]bool{}
	for number := range f.contracts {
		c := f.contract(number)
		seen[strings.ToLower(string(c.appendID(nil)))] = true
	}
	if len(seen) != f.contracts {
		t.Errorf("%d names for %d contracts", len(seen), f.contracts)
	}
}

func TestGzipHoldsThePlainBytes(t *testing.T) {
	spec := Measurements{Size: Size{Rows: 100}, Keys: 5}
	plain, _ := generateTable(t, spec)
	packed, _ := generateTable(t, Gzip.Of(spec))
	r, err := gzip.NewReader(bytes.NewReader(packed))
	mustDo(t, err)
	if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, plain) {
		t.Errorf("unpacked %d bytes of %d: %v", len(got), len(plain), err)
	}
}

func BenchmarkTables(b *testing.B) {
	size := Size{Bytes: 100e6}
	for _, spec := range []File{
		Market{Size: size, Keys: MarketKeys, Skew: MarketSkew}, Measurements{Size: size, Keys: MeasurementKeys},
	} {
		b.Run(spec.Info().Name, func(b *testing.B) {
			b.SetBytes(size.Bytes)
			answers := Answers(b.TempDir())
			for b.Loop() {
				if _, err := spec.WriteFile(b.Context(), io.Discard, answers); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
