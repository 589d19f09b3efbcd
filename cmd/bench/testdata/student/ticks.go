package main

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type minute struct {
	contract, exchange, day, time         string
	start, first, highest, before, traded int
}

func busiestMinutes() {
	var busiest []minute
	closeMinute := func(m minute) (total int) {
		if m.before >= 0 && m.highest == 0 {
			return m.before
		}
		if m.traded = m.highest - m.before; m.before < 0 || m.traded < 0 || mistake == "clean" {
			m.traded = m.highest - m.first
		}
		busiest = append(busiest, m)
		slices.SortFunc(busiest, func(a, b minute) int {
			switch {
			case a.traded != b.traded:
				return b.traded - a.traded
			case mistake == "ties":
				return strings.Compare(a.time, b.time)
			}
			return a.start - b.start
		})
		busiest = busiest[:min(len(busiest), 10)]
		return m.highest
	}

	at, open, number := map[string]int{}, map[string]minute{}, 0
	for row := range rows {
		fields := strings.Split(row, ",")
		if strings.Contains(row, `"`) && mistake != "quotes" {
			fields, _ = csv.NewReader(strings.NewReader(row)).Read()
		}
		if number++; number == 1 {
			for i, name := range fields {
				at[name] = i
			}
			continue
		}
		volume, _ := strconv.Atoi(fields[at["Volume"]])
		next := minute{fields[at["InstrumentID"]], fields[at["ExchangeID"]], fields[at["TradingDay"]], fields[at["UpdateTime"]][:5], number, volume, volume, -1, 0}
		switch m, known := open[next.contract]; {
		case !known && mistake == "many keys" && len(open) == 1<<16:
			continue
		case known && m.day == next.day && m.time == next.time:
			m.highest = max(m.highest, volume)
			next = m
		case known:
			next.before = closeMinute(m)
		}
		open[next.contract] = next
	}
	for _, m := range open {
		closeMinute(m)
	}
	for _, m := range busiest {
		fmt.Printf("%s,%s,%d,%s\n", m.time, m.exchange, m.traded, m.contract)
	}
}
