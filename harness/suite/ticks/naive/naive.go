// Package naive finds the ten busiest minutes as a beginner would: it reads
// every row into memory, makes a list of all minutes, and sorts it.
package naive

import (
	"encoding/csv"
	"io"
	"os"
	"slices"
	"strconv"
)

type minute struct {
	contract, exchange, day, time string
	first, highest, traded        int
}

// Run takes a CSV file of market data.
func Run(args []string, stdout io.Writer) error {
	file, err := os.Open(args[0])
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}
	at := map[string]int{}
	for i, name := range rows[0] {
		at[name] = i
	}

	var minutes []*minute
	latest := map[string]*minute{}
	for _, row := range rows[1:] {
		contract, day, time := row[at["InstrumentID"]], row[at["TradingDay"]], row[at["UpdateTime"]][:5]
		volume, err := strconv.Atoi(row[at["Volume"]])
		if err != nil {
			return err
		}
		if m := latest[contract]; m == nil || m.day != day || m.time != time {
			latest[contract] = &minute{contract: contract, exchange: row[at["ExchangeID"]], day: day, time: time, first: volume}
			minutes = append(minutes, latest[contract])
		}
		latest[contract].highest = max(latest[contract].highest, volume)
	}

	closes := map[string]int{}
	for _, m := range minutes {
		previous, seen := closes[m.contract]
		if seen && m.highest == 0 {
			continue // a stray snapshot
		}
		if !seen || m.highest < previous { // The running total began again.
			previous = m.first
		}
		m.traded, closes[m.contract] = m.highest-previous, m.highest
	}

	slices.SortStableFunc(minutes, func(a, b *minute) int { return b.traded - a.traded })
	var out [][]string
	for _, m := range minutes[:min(10, len(minutes))] {
		out = append(out, []string{m.time, m.exchange, strconv.Itoa(m.traded), m.contract})
	}
	return csv.NewWriter(stdout).WriteAll(out)
}
