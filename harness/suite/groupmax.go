package suite

import (
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
)

func groupmaxTask() harness.Task {
	return harness.Task{
		Name:       "groupmax",
		Summary:    "each group's largest row in a huge CSV",
		Strategies: groupmax.Strategies(),
		Sweeps:     []string{"block-size", "keys", "skew"},
		Cases:      groupmaxCases,
		Shapes:     groupmaxShapes,
		Own: func(r harness.Request) ([]harness.Case, error) {
			if len(r.Inputs) != 1 {
				return nil, errors.New("groupmax takes one file: give --input FILE --key COL --value COL")
			}
			return ownCSVCases(r), nil
		},
		Ceiling: readCeiling,
	}
}

func groupmaxCases(r harness.Request) []harness.Case {
	// Budgets are counted in units of about one run of a slow strategy.
	unit := harness.ByScale(r.Scale, 70*time.Millisecond, time.Second, 4*time.Second)
	wide := csvShape{name: "wide"}.caseOf(groupmaxJob,
		harness.Params{Size: harness.ByScale[int64](r.Scale, 1e6, 128e6, 1e9)}, 13*unit)
	short := csvShape{name: "short", short: true}.caseOf(groupmaxJob,
		harness.Params{Size: harness.ByScale[int64](r.Scale, 200e3, 28e6, 140e6), Keys: datagen.MeasurementKeys}, 9*unit)

	wides := []harness.Case{wide, sideOf(wide, harness.Params{Cold: true}, 3*unit, "read=bufio", "read=mmap", "read=pread")}
	for _, workers := range []int{1, 8 * runtime.GOMAXPROCS(0)} {
		wides = append(wides, sideOf(wide, harness.Params{Workers: workers}, unit/2, ""))
	}
	for _, size := range []int64{4 << 10, blocks.DefaultBlockSize, 16 << 20} {
		wides = append(wides, sideOf(wide, harness.Params{BlockSize: size}, unit, "", "fanout=channel"))
	}
	shorts := []harness.Case{
		short,
		sideOf(short, harness.Params{Keys: 1e6}, 6*unit, "", "table=locked", "table=sharded", "table=private", "table=open"),
	}
	if r.Scale == harness.Full {
		wides = slices.Insert(wides, 0, atFullSize(wide, 10e9, 100*time.Second))
		shorts = slices.Insert(shorts, 0, atFullSize(short, 1400e6, 60*time.Second))
		shorts = append(shorts,
			besidePeers(csvShape{name: "many-keys", short: true}, groupmaxJob, harness.Params{Size: 1600e6, Keys: 1e6}, time.Minute),
			besidePeers(csvShape{name: "crlf", form: datagen.Form{CRLF: true}}, groupmaxJob, harness.Params{Size: 2 << 30}, 20*time.Second),
			besidePeers(quotedMarket, groupmaxJob, harness.Params{Size: 2 << 30}, 20*time.Second),
		)
	}
	return append(wides, shorts...)
}

func groupmaxShapes(r harness.Request) []harness.Case {
	size, budget := shapeScale(r.Scale)
	short := func(name string, keys int64, shape csvShape) harness.Case {
		shape.name, shape.short = name, true
		return shape.caseOf(groupmaxJob, harness.Params{Size: size / 2, Keys: keys}, budget)
	}
	return append(marketShapes(groupmaxJob, r.Scale),
		short("short-quoted", 0, csvShape{form: datagen.Form{Quoted: true}}),
		short("short-crlf", 0, csvShape{form: datagen.Form{CRLF: true}}),
		short("short-long-keys", 0, csvShape{form: datagen.Form{KeyPrefix: longKeyPrefix}}),
		short("short-sorted", 0, csvShape{sorted: true}),
		short("short-few-keys", 10, csvShape{}),
		short("short-many-keys", harness.ByScale[int64](r.Scale, 100e3, 1e6, 10e6), csvShape{}),
	)
}
