package ticks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

// The peers follow the rule with two shortcuts that the fixture allows, and that
// save them a sort of all rows: a contract never returns to a minute it has
// left, and a minute's first tick is its lowest. Minutes go by file order, which
// DuckDB gives fastest as the row numbers of a table.
const (
	duckDBQuery = `CREATE TEMP TABLE ticks AS
  SELECT InstrumentID, TradingDay, left(UpdateTime, 5) AS minute, ExchangeID, Volume FROM source;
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

	clickHouseQuery = `SELECT minute, exchange, high - if(high >= previous, previous, low) AS traded, InstrumentID
FROM (
  SELECT *, lag(toNullable(high)) OVER (PARTITION BY InstrumentID ORDER BY start) AS previous FROM (
    SELECT * FROM (
      SELECT InstrumentID, TradingDay, left(UpdateTime, 5) AS minute, any(ExchangeID) AS exchange,
        max(Volume) AS high, min(Volume) AS low, min(row) AS start
      FROM (SELECT *, rowNumberInAllBlocks() AS row FROM source) GROUP BY 1, 2, 3
    ) QUALIFY high > 0 OR start = min(start) OVER (PARTITION BY InstrumentID)
  )
) ORDER BY traded DESC, start LIMIT %d`

	sparkQuery = `SELECT minute, exchange, high - if(high >= previous, previous, low) AS traded, InstrumentID
FROM (
  SELECT *, lag(high) OVER (PARTITION BY InstrumentID ORDER BY start) AS previous FROM (
    SELECT *, min(start) OVER (PARTITION BY InstrumentID) AS opening FROM (
      SELECT InstrumentID, TradingDay, left(UpdateTime, 5) AS minute, first(ExchangeID) AS exchange,
        max(Volume) AS high, min(Volume) AS low, min(place) AS start
      FROM (SELECT *, monotonically_increasing_id() AS place FROM source) GROUP BY 1, 2, 3
    )
  ) WHERE high > 0 OR start = opening
) ORDER BY traded DESC, start LIMIT %d`

	polarsQuery = `high, previous = pl.col("high"), pl.col("previous")
result = (
    source.with_row_index("row")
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

// queryColumns are those that the queries read.
var queryColumns = map[string]engines.Type{
	"InstrumentID": engines.Text, "TradingDay": engines.Text, "UpdateTime": engines.Text, "ExchangeID": engines.Text,
	"Volume": engines.Integer,
}

func prepare(ctx context.Context, in cases.Input, w *harness.Workload) (err error) {
	w.Args = append(w.Args, fmt.Sprint("--top=", datagen.TicksTop))
	if in.Plain() {
		w.Naive = []string{in.Path}
	}
	w.Peers = peers(ctx, w, csvcase.MarketTable(in, queryColumns), datagen.TicksTop)
	w.Want, err = in.Answer(datagen.TicksAnswer)
	return err
}

func peers(ctx context.Context, w *harness.Workload, table engines.Table, top int) []harness.Peer {
	return table.Peers(ctx, engines.Query{
		DuckDB: fmt.Sprintf(duckDBQuery, top), ClickHouse: fmt.Sprintf(clickHouseQuery, top), Polars: fmt.Sprintf(polarsQuery, top),
		Spark: fmt.Sprintf(sparkQuery, top), InOrder: true,
	}, cases.Accept("ticks", w, engines.SameRows))
}

func ownPeers(r harness.Request) cases.Peers {
	return engines.OwnPeers(func(ctx context.Context, w *harness.Workload, p harness.Params) ([]harness.Peer, error) {
		// Each flag names the column that the queries know by its usual name.
		usual := map[string]string{"instrument": "InstrumentID", "time": "UpdateTime", "volume": "Volume", "exchange": "ExchangeID", "day": "TradingDay"}
		flags, columnFlags := cases.Flags(r), slices.Sorted(maps.Keys(usual))
		table, err := engines.NewOwnTable(ctx, r, p, nil, append(columnFlags, "top")...)
		if err != nil {
			return nil, err
		}
		for _, flag := range columnFlags {
			column, err := table.Use(cmp.Or(flags.Text(flag), usual[flag]), queryColumns[usual[flag]])
			if err != nil {
				return nil, err
			}
			column.Name = usual[flag]
		}
		w.Notes = append(w.Notes, "the peers' queries take a time to begin with HH:MM, a contract never to return to a minute, "+
			"and a minute's first tick to be its lowest; on other data they may differ")
		return peers(ctx, w, table.Table, max(flags.Number("top"), 1)), nil
	})
}
