// Package ticks holds all that the harness knows of the task ticks: its commands, cases, peers and check.
package ticks

import (
	"errors"
	"time"

	"github.com/bulkbench/bulkbench/harness/suite/ticks/naive"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/strategies/ticks"
)

// Task describes ticks to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "ticks",
		Summary:    "the busiest minute of any contract in a futures tick CSV",
		Strategies: ticks.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("ticks"),
		Sweeps:     []string{"block-size", "keys", "skew"},
		Cases:      usualCases,
		Shapes:     shapes,
		Own:        ownCases,
		Naive:      naive.Run,
		Exercise:   exercise(),
		Ceiling:    cases.ReadCeiling,
	}
}

func usualCases(r harness.Request) []harness.Case {
	wide := csvcase.Market("wide", datagen.Form{}, prepare).Case(
		harness.Params{Size: harness.ByScale[int64](r.Scale, 1e6, csvcase.MarketSize, 1e9)}, cases.Seconds(r.Scale, 16, 70))
	if r.Scale != harness.Full {
		wide.Slices = map[string]int64{
			harness.NaiveName: csvcase.TinySlice,
			"parse=csv":       csvcase.TinySlice, "parse=bytes": csvcase.SmallSlice, "parse=swar": csvcase.SmallSlice,
			"fanout=serial": csvcase.MediumSlice, "keep=minutes": csvcase.MediumSlice, "read=direct": csvcase.MediumSlice,
		}
		return []harness.Case{wide}
	}
	wide.Slices = map[string]int64{harness.NaiveName: 250e6} // It holds every row in memory.
	quoted := csvcase.Market("quoted", datagen.Form{Quoted: true}, prepare)
	return []harness.Case{
		csvcase.AtFullSize(wide, 10e9, 140*time.Second),
		wide,
		cases.SideOf(wide, harness.Params{BlockSize: 64 << 10}, 3*time.Second, ""),
		cases.SideOf(wide, harness.Params{BlockSize: 1 << 20}, 3*time.Second, ""),
		cases.SideOf(wide, harness.Params{Size: wide.Params.Size / 4}, 4*time.Second, "", "keep=minutes"),
		cases.Only(quoted.Case(harness.Params{Size: 2 << 30}, 25*time.Second), ""),
	}
}

func shapes(r harness.Request) []harness.Case {
	size, budget := cases.ShapeScale(r.Scale)
	contracts := func(name string, keys int64) harness.Case {
		return csvcase.Market(name, datagen.Form{}, prepare).Case(harness.Params{Size: size, Keys: keys}, budget)
	}
	return append(csvcase.MarketShapes(prepare, r.Scale),
		contracts("few-keys", 10),
		contracts("many-keys", harness.ByScale[int64](r.Scale, 10e3, 100e3, 1e6)),
	)
}

func ownCases(r harness.Request) ([]harness.Case, error) {
	if len(r.Inputs) == 0 {
		return nil, errors.New("name the tick file with --input FILE")
	}
	return []harness.Case{cases.OwnFiles(r, ownPeers(r))}, nil
}
