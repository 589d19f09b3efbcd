package ticks

import (
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

const header = "TradingDay,Note,InstrumentID,ExchangeID,UpdateTime,Volume"

func exercise() *harness.Exercise {
	return &harness.Exercise{
		Job: `The input is CSV with a header. Find the columns InstrumentID, ExchangeID, TradingDay, UpdateTime and Volume
by name. Volume is a contract's running total. Print the ten minutes in which a contract traded most,
busiest first, as HH:MM,ExchangeID,volume,InstrumentID. docs/ticks.md has the exact rule.`,
		Args:   []string{"--top=10", "--running-total"},
		Agrees: engines.SameRows,
		Levels: []harness.Level{
			{
				Name: "clean", Header: "InstrumentID,UpdateTime,Volume,ExchangeID,TradingDay", Rows: everyRule,
				Hint: "These are plain rows, with a first minute, a dip, a stray zero, a restart and a new day. docs/ticks.md has a rule for each.",
			},
			{
				Name: "block edges", Header: header, Unended: true, Rows: ticksOf(5000, 10, 1000),
				Hint: "A row may lie across the edge of any block or buffer, or lack its line end. A minute may go on in the next block.",
			},
			{
				Name: "quotes", Header: header, Hint: `A field in quotes may hold a comma, a line break, or "" for a quote. The quotes are no part of it.`,
				Rows: func() []string {
					return []string{
						`20270104,,IC2705,CFFEX,09:30:00,10`, `20270104,"open, late","IC2705",CFFEX,09:31:00,25`,
						"20270104,\"two\nlines\",IC2705,\"CFFEX\",09:32:00,45", `20270104,"a ""halt""",IC2705,CFFEX,"09:33:00","70"`,
					}
				},
			},
			{
				Name: "ties", Header: header, Hint: "Of minutes with equal volumes, the one that starts first in the file comes first, whatever its time or contract.",
				Rows: func() []string {
					return []string{
						"20270104,,cu2703,SHFE,23:59:00,10", "20270104,,ag2706,SHFE,23:59:01,20", "20270104,,ag2706,SHFE,23:59:02,25",
						"20270104,,cu2703,SHFE,23:59:03,15", "20270104,,ag2706,SHFE,00:00:00,30", "20270104,,cu2703,SHFE,00:00:01,20",
					}
				},
			},
			{
				Name: "many keys", Header: header, Rows: ticksOf(300_000, 150_000, 0),
				Hint: "There are 150,000 contracts, and many begin alike. Compare whole names, and let the table grow.",
			},
			{Name: "memory cap", Header: header, Hint: csvcase.MemoryHint, Memory: csvcase.ExerciseMemory, Rows: ticksOf(1000, 500, 2000)},
		},
		Case: func(scale harness.Scale) harness.Case {
			return csvcase.Market("exercise", datagen.Form{}, prepare).Case(harness.Params{Size: harness.ByScale[int64](scale, 200e3, 100e6, 250e6)}, 0)
		},
	}
}

// everyRule has few enough minutes for all to be printed.
func everyRule() []string {
	return []string{
		"IC2705,09:30:05,100,CFFEX,20270104", "cu2703,09:30:10,5000,SHFE,20270104", "IC2705,09:30:40,130,CFFEX,20270104",
		"cu2703,09:30:50,5007,SHFE,20270104", "IC2705,09:31:00,190,CFFEX,20270104", "IC2705,09:31:30,185,CFFEX,20270104",
		"cu2703,09:31:20,0,SHFE,20270104", "cu2703,09:32:00,5050,SHFE,20270104", "IC2705,09:32:00,20,CFFEX,20270104",
		"IC2705,09:32:30,45,CFFEX,20270104", "cu2703,09:32:40,5061,SHFE,20270105", "IC2705,09:33:00,48,CFFEX,20270104",
	}
}

// ticksOf gives the contracts two ticks a minute in turn, with a note of up to so many bytes. All add about
// as much, and the later a little more, so a minute that loses its close makes the next one the busiest.
func ticksOf(n, contracts, note int) func() []string {
	return func() []string {
		rows, totals := make([]string, n), make([]int, contracts)
		for row := range rows {
			r, contract, minute := datagen.NewRand(1, uint64(row)), row%contracts, 9*60+row/contracts/2
			totals[contract] += n + row
			rows[row] = fmt.Sprintf("20270104,%s,option%d,SHFE,%02d:%02d:00,%d", strings.Repeat("x", r.N(note+1)), contract, minute/60, minute%60, totals[contract])
		}
		return rows
	}
}
