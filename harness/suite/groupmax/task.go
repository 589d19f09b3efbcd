// Package groupmax holds all that the harness knows of the task groupmax: its commands, cases, peers and check.
package groupmax

import (
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
)

// Task describes groupmax to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "groupmax",
		Summary:    "each group's largest row in a huge CSV",
		Strategies: groupmax.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("groupmax"),
		Sweeps:     []string{"block-size", "keys", "skew"},
		Cases:      groupmaxCases,
		Shapes:     groupmaxShapes,
		Own: func(r harness.Request) ([]harness.Case, error) {
			if len(r.Inputs) != 1 {
				return nil, errors.New("groupmax takes one file: give --input FILE --key COL --value COL")
			}
			return csvcase.Own(r), nil
		},
		Ceiling: cases.ReadCeiling,
	}
}

func groupmaxCases(r harness.Request) []harness.Case {
	// Budgets are counted in units of about one run of a slow strategy.
	unit := harness.ByScale(r.Scale, 70*time.Millisecond, time.Second, 4*time.Second)
	wide := csvcase.Shape{Name: "wide"}.CaseOf(groupmaxJob,
		harness.Params{Size: harness.ByScale[int64](r.Scale, 1e6, 128e6, 1e9)}, 13*unit)
	short := csvcase.Shape{Name: "short", Short: true}.CaseOf(groupmaxJob,
		harness.Params{Size: harness.ByScale[int64](r.Scale, 200e3, 28e6, 140e6), Keys: datagen.MeasurementKeys}, 9*unit)

	wides := []harness.Case{wide, cases.SideOf(wide, harness.Params{Cold: true}, 3*unit, "read=bufio", "read=mmap", "read=pread")}
	for _, workers := range []int{1, 8 * runtime.GOMAXPROCS(0)} {
		wides = append(wides, cases.SideOf(wide, harness.Params{Workers: workers}, unit/2, ""))
	}
	for _, size := range []int64{4 << 10, blocks.DefaultBlockSize, 16 << 20} {
		wides = append(wides, cases.SideOf(wide, harness.Params{BlockSize: size}, unit, "", "fanout=channel"))
	}
	shorts := []harness.Case{
		short,
		cases.SideOf(short, harness.Params{Keys: 1e6}, 6*unit, "", "table=locked", "table=sharded", "table=private", "table=open"),
	}
	if r.Scale == harness.Full {
		wides = slices.Insert(wides, 0, csvcase.AtFullSize(wide, 10e9, 100*time.Second))
		shorts = slices.Insert(shorts, 0, csvcase.AtFullSize(short, 1400e6, 60*time.Second))
		shorts = append(shorts,
			csvcase.BesidePeers(csvcase.Shape{Name: "many-keys", Short: true}, groupmaxJob, harness.Params{Size: 1600e6, Keys: 1e6}, time.Minute),
			csvcase.BesidePeers(csvcase.Shape{Name: "crlf", Form: datagen.Form{CRLF: true}}, groupmaxJob, harness.Params{Size: 2 << 30}, 20*time.Second),
			csvcase.BesidePeers(csvcase.QuotedMarket, groupmaxJob, harness.Params{Size: 2 << 30}, 20*time.Second),
		)
	}
	return append(wides, shorts...)
}

func groupmaxShapes(r harness.Request) []harness.Case {
	size, budget := cases.ShapeScale(r.Scale)
	short := func(name string, keys int64, shape csvcase.Shape) harness.Case {
		shape.Name, shape.Short = name, true
		return shape.CaseOf(groupmaxJob, harness.Params{Size: size / 2, Keys: keys}, budget)
	}
	return append(csvcase.MarketShapes(groupmaxJob, r.Scale),
		short("short-quoted", 0, csvcase.Shape{Form: datagen.Form{Quoted: true}}),
		short("short-crlf", 0, csvcase.Shape{Form: datagen.Form{CRLF: true}}),
		short("short-long-keys", 0, csvcase.Shape{Form: datagen.Form{KeyPrefix: csvcase.LongKeyPrefix}}),
		short("short-sorted", 0, csvcase.Shape{Sorted: true}),
		short("short-few-keys", 10, csvcase.Shape{}),
		short("short-many-keys", harness.ByScale[int64](r.Scale, 100e3, 1e6, 10e6), csvcase.Shape{}),
	)
}
