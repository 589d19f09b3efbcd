package ticks

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

type tick struct {
	Minute
	row int
}

// byTheRule follows the documented rule one contract at a time, with everything in memory.
func byTheRule(ticks []tick, fromOpen, perInstrument bool) []Minute {
	runs := map[string][][]tick{}
	for _, t := range ticks {
		own := runs[t.Instrument]
		if n := len(own); n == 0 || own[n-1][0].Time != t.Time || own[n-1][0].Day != t.Day {
			own = append(own, nil)
		}
		own[len(own)-1] = append(own[len(own)-1], t)
		runs[t.Instrument] = own
	}
	var scored []tick
	for _, own := range runs {
		var previous int64
		for i, run := range own {
			high := slices.MaxFunc(run, func(a, b tick) int { return cmp.Compare(a.Volume, b.Volume) }).Volume
			if i > 0 && high == 0 {
				continue
			}
			m := run[0]
			switch {
			case i > 0 && high >= previous:
				m.Volume = high - previous
			case fromOpen:
				m.Volume = high
			default:
				m.Volume = high - m.Volume
			}
			scored, previous = append(scored, m), high
		}
	}
	slices.SortFunc(scored, func(a, b tick) int { return cmp.Or(cmp.Compare(b.Volume, a.Volume), a.row-b.row) })
	var minutes []Minute
	seen := map[string]bool{}
	for _, m := range scored {
		if !perInstrument || !seen[m.Instrument] {
			minutes = append(minutes, m.Minute)
		}
		seen[m.Instrument] = true
	}
	return minutes
}

// market makes ticks with restarts, stray zeros, dips, recurring minutes and many ties, split over two files.
func market(t *testing.T, random *rand.Rand) (ticks []tick, sources []blocks.Source) {
	totals, clock, day := make([]int64, 1+random.IntN(8)), 23*60+57, 20270104
	for _, header := range []string{"TradingDay,InstrumentID,UpdateTime,Volume,ExchangeID", "交易日,合约,时间,数量,交易所代码"} {
		text := header + "\n"
		for range 1 + random.IntN(150) {
			c := random.IntN(len(totals))
			totals[c] += random.Int64N(4)
			volume := totals[c]
			switch random.IntN(40) {
			case 0, 1, 2, 3, 4, 5:
				clock++
			case 6:
				clock--
			case 7:
				day++
			case 8:
				totals[c] = 0
			case 9, 10:
				volume = 0
			case 11:
				volume /= 2
			}
			m := Minute{fmt.Sprintf("%02d:%02d", clock/60%24, clock%60), fmt.Sprint("X", c%2), volume, fmt.Sprint("c", c), fmt.Sprint(day)}
			ticks = append(ticks, tick{m, len(ticks)})
			form := []string{"%s,%s,%s:01,%d,%s\n", "%s,\"%s\",%s:59.500,%d.0000,%s\r\n", "%s, %s,2027-01-04 %s:30, %d,%s\n,,,,\n"}[random.IntN(3)]
			text += fmt.Sprintf(form, m.Day, m.Instrument, m.Time, m.Volume, m.Exchange)
		}
		path := filepath.Join(t.TempDir(), "ticks.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		sources = append(sources, blocks.File(path))
	}
	return ticks, sources
}

func TestEveryStrategyFollowsTheRule(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 8 {
		ticks, sources := market(t, random)
		for _, name := range Strategies().All() {
			options := Options{
				Strategy: name, Workers: 1 + random.IntN(64)>>random.IntN(6), BlockSize: random.IntN(4096) >> random.IntN(9),
				Top: []int{1, 3, 1000}[random.IntN(3)], FromOpen: random.IntN(2) == 0, PerInstrument: random.IntN(2) == 0, RunningTotal: true,
			}
			want := byTheRule(ticks, options.FromOpen, options.PerInstrument)
			result, err := Run(t.Context(), sources, options)
			if err != nil || !slices.Equal(result.Minutes, want[:min(options.Top, len(want))]) {
				t.Fatalf("%+v: %v\ngot  %v\nwant %v", options, err, result, want)
			}
			other, same := byTheRule(ticks, !options.FromOpen, false)[0], want[0]
			if same.Volume = other.Volume; other != same && !reflect.DeepEqual(result.Otherwise, &other) {
				t.Fatalf("%+v: the other winner is %v, not %v", options, other, result.Otherwise)
			}
		}
	}
}

// The first file takes long to decompress, so that the others are read ahead of it.
func TestFilesSideBySideFollowTheRule(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var slow bytes.Buffer
	packed := gzip.NewWriter(&slow)
	fmt.Fprint(packed, "TradingDay,InstrumentID,UpdateTime,Volume,ExchangeID\n20270104,c0,23:57:00,1,X0\n", strings.Repeat(",,,,\n", 100_000))
	first := filepath.Join(t.TempDir(), "first.csv.gz")
	if err := errors.Join(packed.Close(), os.WriteFile(first, slow.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	for i := range 16 {
		ticks, sources := []tick{{Minute{"23:57", "X0", 1, "c0", "20270104"}, 0}}, []blocks.Source{blocks.File(first)}
		for range 1 + i/2 {
			more, files := market(t, random)
			for _, next := range more {
				ticks = append(ticks, tick{next.Minute, len(ticks)})
			}
			sources = append(sources, files...)
		}
		options := Options{Workers: 2 + i%3, BlockSize: 1000, Top: 10_000, PerInstrument: i%4 == 0, RunningTotal: true}
		want := byTheRule(ticks, false, options.PerInstrument)
		if result, err := Run(t.Context(), sources, options); err != nil || !slices.Equal(result.Minutes, want) {
			t.Fatalf("%+v: %v\ngot  %v\nwant %v", options, err, result, want)
		}
	}
}

// inStretches scans the input in stretches that end at random bytes, and merges their partial results in two levels.
func inStretches(t *testing.T, random *rand.Rand, sources []blocks.Source, options Options) (*Result, error) {
	scan := func(s blocks.Selection) *Partial {
		p, err := Scan(t.Context(), blocks.Join(sources...).Select(func(list *blocks.List) error {
			list.Narrow(s)
			return nil
		}), options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(p.Close)
		return p
	}
	merge := func(into, from *Partial) {
		var stored bytes.Buffer
		if err := errors.Join(from.Write(t.Context(), &stored, nil, false), into.Merge(t.Context(), &stored, nil)); err != nil {
			t.Fatal(err)
		}
	}
	whole := scan(blocks.Selection{})
	for file, source := range sources {
		text, err := os.ReadFile(source.Name)
		if err != nil {
			t.Fatal(err)
		}
		ofFile := scan(blocks.Selection{})
		for start := 0; start < len(text); {
			end := start + 1 + random.IntN(1500)>>random.IntN(4)
			line := int64(bytes.Count(text[:max(start-1, 0)], []byte("\n")) + 2)
			merge(ofFile, scan(blocks.Selection{First: file, Last: file, Start: int64(start), End: int64(end), Line: line}))
			start = end
		}
		merge(whole, ofFile)
	}
	return whole.Result(t.Context(), nil)
}

func TestPartialResultsMerge(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 40 {
		_, sources := market(t, random)
		options := Options{Top: 1000, PerTick: i%4 == 0, FromOpen: i%4 == 1, PerInstrument: i%3 == 0, Strategy: "keep=" + keepers.Names()[i/20]}
		want, wantErr := Run(t.Context(), sources, options)
		got, err := inStretches(t, random, sources, options)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && (!slices.Equal(got.Minutes, want.Minutes) || !reflect.DeepEqual(got.Otherwise, want.Otherwise)) {
			t.Fatalf("%+v:\ngot  %v, %v\nwant %v, %v", options, got, err, want, wantErr)
		}
	}
}

// checkEverywhere looks for a text in the result or error of every way of keeping minutes, in blocks of several sizes.
func checkEverywhere(t *testing.T, sources []blocks.Source, options Options, want string) {
	t.Helper()
	for _, keep := range keepers.Names() {
		for _, options.BlockSize = range []int{0, 1, 50} {
			options.Strategy = "keep=" + keep
			result, err := Run(t.Context(), sources, options)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(result.Minutes)
			}
			if !strings.Contains(got, want) {
				t.Fatalf("%s, %+v:\ngot  %s\nwant %s", sources[0].Name, options, got, want)
			}
		}
	}
}

func TestFilesOfOtherKinds(t *testing.T) {
	oneContract := Columns{Instrument: records.None, Time: "datetime"}
	for _, c := range []struct {
		file    string
		options Options
		want    string
	}{
		{"newest-first.csv", Options{}, "line 3: the volume keeps falling (falls: 3, starting here; rises: 0), so it is no running total; if the file is newest first"},
		{"newest-first.csv", Options{RunningTotal: true}, "[{09:03  0 rb2405 20240102}]"},
		{"per-tick-volume.csv", Options{}, "total; if each tick has its own volume, set PerTick"},
		{"per-tick-volume.csv", Options{PerTick: true, Top: 9}, "[{09:00  105 rb2405 } {09:02  51 rb2405 } {09:01  11 rb2405 }]"},
		{"compact-time.csv", Options{}, "[{09:01  40 rb2405 }]"},
		{"no-instrument-column.csv", Options{}, `set Instrument to "none"`},
		{"no-instrument-column.csv", Options{Columns: oneContract}, "[{09:01  40 testdata/no-instrument-column.csv }]"},
	} {
		checkEverywhere(t, []blocks.Source{blocks.File("testdata/" + c.file)}, c.options, c.want)
	}
}

// volumes saves a file for each list, with a tick a minute.
func volumes(t *testing.T, lists ...string) (sources []blocks.Source) {
	for i, list := range lists {
		text := "InstrumentID,UpdateTime,Volume\n"
		for minute, volume := range strings.Fields(list) {
			text += fmt.Sprintf("a,%02d:%02d:00,%s\n", 9+i, minute, volume)
		}
		path := filepath.Join(t.TempDir(), fmt.Sprint(i, ".csv"))
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		sources = append(sources, blocks.File(path))
	}
	return sources
}

func TestWhichFallsStopTheRun(t *testing.T) {
	checkEverywhere(t, volumes(t, "10 0 20 0 0 90 5 8 7 9"), Options{}, "[{09:05  70 a }]")
	checkEverywhere(t, volumes(t, "500 520", "40", "30", "20"), Options{}, "[{09:01  20 a }]")
	checkEverywhere(t, volumes(t, "5 0 3 0 0 9 0 2 0 4 1"), Options{}, "0.csv: line 4: the volume keeps falling")
	checkEverywhere(t, volumes(t, "1 2 3 4 5 6 7 8 9 10 11 12", "30 20 10"), Options{}, "1.csv: line 3: the volume keeps falling")
}

func TestEachFileIsAContractOfItsOwn(t *testing.T) {
	checkEverywhere(t, volumes(t, "1 3", "500 501"), Options{Columns: Columns{Instrument: records.None}}, "[{09:01  2 ")
}

func TestSumPastTheLimit(t *testing.T) {
	source := blocks.Stream("in", strings.NewReader("InstrumentID,UpdateTime,Volume\n"+strings.Repeat("a,09:00:00,9007199254740991\n", 2000)))
	if _, err := Run(t.Context(), []blocks.Source{source}, Options{PerTick: true}); !errors.Is(err, errTooMuch) {
		t.Errorf("got %v", err)
	}
}

func TestBadTicks(t *testing.T) {
	for row, want := range map[string]string{
		"a,40:48.5,7":                 `line 3, column 2 ("UpdateTime"): "40:48.5" is not a time`,
		"a,,7":                        "is not a time",
		",09:00:01,7":                 "names no contract",
		"\xff,09:00:01,7":             "Encoding",
		"a,09:00:01,7.5":              "is not a volume",
		"a,09:00:01,-7":               "is not a volume",
		"a,09:00:01,9007199254740993": "is not a volume",
		"a,09:00:01,1.797693135e+308": "is not a volume",
		"a,09:00:01,N/A":              "is not a number",
	} {
		source := blocks.Stream("in", strings.NewReader("InstrumentID,UpdateTime,Volume\na,09:00:00,1\n"+row))
		if _, err := Run(t.Context(), []blocks.Source{source}, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", row, err, want)
		}
	}
	source := blocks.Stream("in", strings.NewReader("InstrumentID,UpdateTime,Volume\na,09:00:00,\n"))
	if _, err := Run(t.Context(), []blocks.Source{source}, Options{}); !errors.Is(err, ErrNoTicks) {
		t.Errorf("no volumes: got %v", err)
	}
}

func TestPrintedExchangeMustBeText(t *testing.T) {
	const header = "InstrumentID,UpdateTime,Volume,ExchangeID\n"
	sources := []blocks.Source{
		blocks.Stream("first", strings.NewReader(header+"a,09:00:00,1,X\n")),
		blocks.Stream("second", strings.NewReader(header+"a,09:00:30,2,X\na,09:01:00,9,\xff\n")),
	}
	_, err := Run(t.Context(), sources, Options{})
	if at, ok := errors.AsType[*blocks.LineError](err); !ok || at.Input != "second" || at.Line != 3 || !errors.Is(err, blocks.ErrEncoding) {
		t.Errorf("got %v", err)
	}
}

func TestParseClock(t *testing.T) {
	for text, want := range map[string]uint16{
		"09:00:01": 540, "9:00:01": 540, "09:01:01.500": 541, "20181010 21:46:00": 1306, "2018-10-10T23:59:60Z": 1439,
		"2018/10/10 9:05": 545, " 0:00:00 ": 0, "12:10:00 AM": 10, "1:10:00 pm": 790, "09:00:01:500": 540, "2018-10-10 09:00:01+08:00": 540,
		"20240102090101": 541, "20240102090101500": 541, "20240102T090101.5Z": 541, "20240102 235960": 1439,
		"\t14:05:01": 845, "下午 2:05:01": 845, "2017/1/3 上午 12:05:01": 5, "PM 2:05": 845, "2017年1月3日 14:05": 845, "1/3/2017, 2:05:01 PM": 845,
	} {
		if got, ok := parseClock([]byte(text)); !ok || got != want {
			t.Errorf("%q = %d, %v; want %d", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "40:48.5", "10:48.5", "24:00:00", "09:60:00", "09:00:61", "109:00:00", "9:0:1", ":00:00", "090001", "1704186001", "1704186001500", "20241302090001", "20240102240001", "2024010209000", "202401020900011", "13:00:00 PM", "09:00:00x", "오후 2:05:01", "下午 2:05 AM"} {
		if got, ok := parseClock([]byte(text)); ok {
			t.Errorf("%q = %d, want no time", text, got)
		}
	}
}

func FuzzParseClock(f *testing.F) {
	f.Add("2018-10-10 9:00:01.5 PM")
	f.Fuzz(func(t *testing.T, text string) {
		clock, ok := parseClock([]byte(text))
		if ok && (clock >= 24*60 || !strings.Contains(text, fmt.Sprintf("%02d", clock%60))) {
			t.Fatalf("%q = %d", text, clock)
		}
	})
}
