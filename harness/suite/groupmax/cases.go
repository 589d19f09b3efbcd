package groupmax

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

func readQuestion(condition string, others ...string) record.Question {
	return record.Question{
		Text: "bufio, mmap or pread?", Condition: condition,
		Strategies: append([]string{"read=bufio", "read=mmap", "read=pread"}, others...),
	}
}

func tableQuestion(condition string) record.Question {
	return record.Question{
		Text: "One map, sharded maps or private maps?", Condition: condition,
		Strategies: []string{"table=locked", "table=sharded", "table=private"},
	}
}

var fanOutQuestion = record.Question{Text: "Channel or errgroup?", Strategies: []string{"fanout=channel", "fanout=errgroup"}}

func wideRows(name string, form datagen.Form) cases.File {
	return csvcase.Market(name, form, prepareWide)
}

// shortRows takes the size, keys and skew from a case's parameters, and the rest from m.
func shortRows(name string, m datagen.Measurements) cases.File {
	return cases.File{Name: name, Prepare: prepareShort, Describe: func(seed uint64, p harness.Params) datagen.File {
		m.Seed, m.Size = seed, datagen.Size{Bytes: p.Size}
		m.Keys, m.Skew = cmp.Or(int(p.Keys), datagen.MeasurementKeys), *cmp.Or(p.Skew, new(0.0))
		return m
	}}
}

func usualCases(r harness.Request) []harness.Case {
	scale := r.Scale
	wide := wideRows("wide", datagen.Form{}).Case(
		harness.Params{Size: harness.ByScale[int64](scale, 1e6, csvcase.MarketSize, 1e9)}, cases.Seconds(scale, 20, 70))
	wide.Questions = []record.Question{readQuestion("hot cache"), fanOutQuestion}

	cold := cases.SideOf(wide, harness.Params{Size: harness.ByScale[int64](scale, 1e6, csvcase.MediumSlice, 1e9), Cold: true},
		cases.Seconds(scale, 18, 30), "", "read=*")
	cold.Questions = []record.Question{readQuestion("cold cache", "read=direct")}

	short := shortRows("short", datagen.Measurements{}).Case(
		harness.Params{Size: harness.ByScale[int64](scale, 200e3, 100e6, 140e6), Keys: datagen.MeasurementKeys}, cases.Seconds(scale, 5, 45))
	short.Questions = []record.Question{tableQuestion("few keys")}

	manyKeys := cases.SideOf(short, harness.Params{
		Size: harness.ByScale[int64](scale, 200e3, 36e6, 140e6), Keys: harness.ByScale[int64](scale, 10e3, 250e3, 1e6),
	}, cases.Seconds(scale, 9, 60), "", "table=*")
	manyKeys.Questions = []record.Question{tableQuestion("many keys")}

	compressed := func(compression datagen.Compression, strategies ...string) harness.Case {
		file := wideRows(string(compression), datagen.Form{})
		file.Compression = compression
		return cases.Only(file.Case(harness.Params{Size: harness.ByScale[int64](scale, 1e6, 150e6, 1e9)}, cases.Seconds(scale, 4, 60)), strategies...)
	}
	gzip, zstd := compressed(datagen.Gzip, "", "inflate=*"), compressed(datagen.Zstd, "")

	if scale == harness.Full {
		return slices.Concat(
			[]harness.Case{csvcase.AtFullSize(wide, 10e9, 140*time.Second), wide, cold}, sweeps(wide),
			[]harness.Case{csvcase.AtFullSize(short, 1400e6, time.Minute), short, manyKeys, gzip, zstd}, largeShapes())
	}
	wide.Slices = map[string]int64{
		harness.NaiveName: csvcase.TinySlice,
		"parse=csv":       csvcase.TinySlice, "parse=bytes": csvcase.SmallSlice, "parse=swar": csvcase.SmallSlice,
		"fanout=serial": csvcase.MediumSlice, "table=locked": csvcase.MediumSlice, "table=sharded": csvcase.MediumSlice,
		"table=private": csvcase.MediumSlice, "read=direct": csvcase.MediumSlice,
	}
	// The peers meet short rows in groupby.
	short.Side, short.Strategies = true, []string{"", "table=*"}
	inBlocksOf := func(size int64) harness.Case {
		p := harness.Params{Size: cold.Params.Size, BlockSize: size}
		return cases.SideOf(wide, p, cases.Seconds(scale, 1.5, 0), fanOutQuestion.Strategies...)
	}
	return []harness.Case{wide, cold, inBlocksOf(16 << 10), inBlocksOf(blocks.DefaultBlockSize), gzip, zstd, short, manyKeys}
}

// sweeps shows what the number of workers and the size of a block do.
func sweeps(wide harness.Case) (sides []harness.Case) {
	for _, workers := range []int{1, 8 * runtime.GOMAXPROCS(0)} {
		sides = append(sides, cases.SideOf(wide, harness.Params{Workers: workers}, 4*time.Second, ""))
	}
	for _, size := range []int64{4 << 10, blocks.DefaultBlockSize, 16 << 20} {
		sides = append(sides, cases.SideOf(wide, harness.Params{BlockSize: size}, 8*time.Second, "", "fanout=channel"))
	}
	return sides
}

// largeShapes are the commonest corner cases, at a size at which the peers' start-up does not count.
func largeShapes() []harness.Case {
	return []harness.Case{
		cases.Only(shortRows("many-keys", datagen.Measurements{}).Case(harness.Params{Size: 1600e6, Keys: 1e6}, time.Minute), ""),
		cases.Only(wideRows("crlf", datagen.Form{CRLF: true}).Case(harness.Params{Size: 2 << 30}, 25*time.Second), ""),
		cases.Only(wideRows("quoted", datagen.Form{Quoted: true}).Case(harness.Params{Size: 2 << 30}, 25*time.Second), ""),
	}
}

func shapes(r harness.Request) []harness.Case {
	size, budget := cases.ShapeScale(r.Scale)
	short := func(name string, keys int64, m datagen.Measurements) harness.Case {
		return shortRows(name, m).Case(harness.Params{Size: size / 2, Keys: keys}, budget)
	}
	return append(csvcase.MarketShapes(prepareWide, r.Scale),
		short("short-quoted", 0, datagen.Measurements{Form: datagen.Form{Quoted: true}}),
		short("short-crlf", 0, datagen.Measurements{Form: datagen.Form{CRLF: true}}),
		short("short-long-keys", 0, datagen.Measurements{Form: datagen.Form{KeyPrefix: csvcase.LongKeyPrefix}}),
		short("short-sorted", 0, datagen.Measurements{Sorted: true}),
		short("short-few-keys", 10, datagen.Measurements{}),
		short("short-many-keys", harness.ByScale[int64](r.Scale, 100e3, 1e6, 10e6), datagen.Measurements{}),
	)
}
