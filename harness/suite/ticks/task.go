// Package ticks holds all that the harness knows of the task ticks: its commands, cases, peers and check.
package ticks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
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
		Cases:      ticksCases,
		Shapes:     ticksShapes,
		Own: func(r harness.Request) ([]harness.Case, error) {
			if len(r.Inputs) == 0 {
				return nil, errors.New("name the tick file with --input FILE")
			}
			return csvcase.Own(r), nil
		},
		Ceiling: cases.ReadCeiling,
	}
}

func ticksCases(r harness.Request) []harness.Case {
	unit := harness.ByScale(r.Scale, 70*time.Millisecond, time.Second, 2*time.Second)
	size := harness.ByScale[int64](r.Scale, 1e6, 256e6, 1e9)
	wide := csvcase.Shape{Name: "wide"}.CaseOf(ticksJob, harness.Params{Size: size}, 30*unit)
	cases := []harness.Case{
		wide,
		cases.SideOf(wide, harness.Params{BlockSize: 64 << 10}, unit, ""),
		cases.SideOf(wide, harness.Params{BlockSize: 1 << 20}, unit, ""),
		cases.SideOf(wide, harness.Params{Size: size / 4}, 2*unit, "", "keep=minutes"),
	}
	if r.Scale == harness.Full {
		cases = slices.Insert(cases, 0, csvcase.AtFullSize(wide, 10e9, 140*time.Second))
		cases = append(cases, csvcase.BesidePeers(csvcase.QuotedMarket, ticksJob, harness.Params{Size: 2 << 30}, 25*time.Second))
	}
	return cases
}

func ticksShapes(r harness.Request) []harness.Case {
	size, budget := cases.ShapeScale(r.Scale)
	contracts := func(name string, keys int64) harness.Case {
		return csvcase.Shape{Name: name}.CaseOf(ticksJob, harness.Params{Size: size, Keys: keys}, budget)
	}
	return append(csvcase.MarketShapes(ticksJob, r.Scale),
		contracts("few-keys", 10),
		contracts("many-keys", harness.ByScale[int64](r.Scale, 10e3, 100e3, 1e6)),
	)
}

// The peers follow the rule with two shortcuts that the fixture allows, and that
// save them a sort of all rows: a contract never returns to a minute it has
// left, and a minute's first tick is its lowest. Minutes go by file order, which
// DuckDB gives fastest as the row numbers of a table.
const (
	ticksSQL = `CREATE TEMP TABLE ticks AS
  SELECT InstrumentID, TradingDay, left(UpdateTime, 5) AS minute, ExchangeID, Volume FROM input;
WITH minutes AS (
  SELECT InstrumentID, TradingDay, minute, any_value(ExchangeID) AS exchange,
    max(Volume) AS high, min(Volume) AS low, min(rowid) AS start
  FROM ticks GROUP BY 1, 2, 3
), kept AS (
  FROM minutes QUALIFY high > 0 OR start = min(start) OVER (PARTITION BY InstrumentID)
), paired AS (
  SELECT *, lag(high) OVER (PARTITION BY InstrumentID ORDER BY start) AS previous FROM kept
)
SELECT minute, exchange, high - if(high >= previous, previous, low) AS traded, InstrumentID
FROM paired ORDER BY traded DESC, start LIMIT %d`

	ticksPolars = `high, previous = pl.col("high"), pl.col("previous")
result = (
    input.with_row_index("row")
    .group_by("InstrumentID", "TradingDay", minute=pl.col("UpdateTime").str.head(5))
    .agg(pl.first("ExchangeID"), high=pl.max("Volume"), low=pl.min("Volume"), start=pl.min("row"))
    .sort("start")
    .filter((high > 0) | pl.col("InstrumentID").is_first_distinct())
    .with_columns(previous=high.shift().over("InstrumentID"))
    .with_columns(traded=high - pl.when(high >= previous).then(previous).otherwise("low"))
    .sort("traded", "start", descending=[True, False])
    .head(%d)
    .select("minute", "ExchangeID", "traded", "InstrumentID")
)`
)

func ticksJob(ctx context.Context, in csvcase.Input, w *harness.Workload) (err error) {
	const top = datagen.TicksTop
	w.Args = append(w.Args, fmt.Sprint("--top=", top))
	w.Peers = in.Peers(ctx, fmt.Sprintf(ticksSQL, top), fmt.Sprintf(ticksPolars, top))
	w.Want, err = os.ReadFile(in.Answers.Path(datagen.TicksAnswer))
	return err
}
