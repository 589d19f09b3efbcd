package ticks

import (
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

func exercise() *harness.Exercise {
	return &harness.Exercise{
		Job: `The input is CSV with a header, in which InstrumentID, ExchangeID, TradingDay, UpdateTime and Volume
stand among other columns. Volume is a contract's running total. Print the ten minutes in which a contract
traded most, busiest first, as HH:MM,ExchangeID,volume,InstrumentID. docs/ticks.md has the exact rule.`,
		Header: "TradingDay,Note,InstrumentID,ExchangeID,UpdateTime,Volume",
		Args:   []string{"--top=10", "--running-total"},
		Agrees: engines.SameRows,
		Levels: []harness.Level{
			{
				Name: "clean", Rows: ticksOf(60, 3, 0),
				Hint: "A minute's volume is its highest total less that of the contract's minute before, or less its own first tick if there is none.",
			},
			{
				Name: "block edges", Unended: true, Rows: ticksOf(5000, 10, 1000),
				Hint: "A row may lie across the edge of any block or buffer, or lack its line end. A minute may go on in the next block.",
			},
			{
				Name: "quotes", Hint: `A field in quotes may hold a comma, a line break, or "" for a quote. The quotes are no part of it.`,
				Rows: func() []string {
					return []string{
						`20270104,,IC2705,CFFEX,09:30:00,10`, `20270104,"open, late","IC2705",CFFEX,09:31:00,25`,
						"20270104,\"two\nlines\",IC2705,\"CFFEX\",09:32:00,45", `20270104,"a ""halt""",IC2705,CFFEX,"09:33:00","70"`,
					}
				},
			},
			{
				Name: "ties", Hint: "Of minutes with equal volumes, the one that starts first in the file comes first, whatever its time or contract.",
				Rows: func() []string {
					return []string{
						"20270104,,cu2703,SHFE,23:59:00,10", "20270104,,ag2706,SHFE,23:59:01,20", "20270104,,ag2706,SHFE,23:59:02,25",
						"20270104,,cu2703,SHFE,23:59:03,15", "20270104,,ag2706,SHFE,00:00:00,30", "20270104,,cu2703,SHFE,00:00:01,20",
					}
				},
			},
			{
				Name: "many keys", Rows: ticksOf(300_000, 150_000, 0),
				Hint: "There are 150,000 contracts, and many begin alike. Compare whole names, and let the table grow.",
			},
			{Name: "memory cap", Hint: csvcase.MemoryHint, Memory: csvcase.ExerciseMemory, Rows: ticksOf(1000, 500, 2000)},
		},
		Case: func(scale harness.Scale) harness.Case {
			return csvcase.Market("exercise", datagen.Form{}, prepare).Case(harness.Params{Size: harness.ByScale[int64](scale, 200e3, 100e6, 250e6)}, 0)
		},
	}
}

// ticksOf gives the contracts a tick a minute in turn, with a note of up to so many bytes. Each tick adds
// more than the last and less than any two, so a row that is lost shows among the busiest minutes.
func ticksOf(n, contracts, note int) func() []string {
	return func() []string {
		rows, totals := make([]string, n), make([]int, contracts)
		for row := range rows {
			r, contract, minute := datagen.NewRand(1, uint64(row)), row%contracts, 9*60+row/contracts
			totals[contract] += n + row
			rows[row] = fmt.Sprintf("20270104,%s,option%d,SHFE,%02d:%02d:00,%d", strings.Repeat("x", r.N(note+1)), contract, minute/60, minute%60, totals[contract])
		}
		return rows
	}
}
