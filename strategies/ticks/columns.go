package ticks

import "github.com/bulkbench/bulkbench/strategies/records"

// Columns picks columns by header name or by position from 1. An empty one is
// looked for under its usual names; Exchange and Day may then be missing.
type Columns struct {
	// Instrument may be [records.None], which makes each file one contract, named as the file is.
	Instrument                  string
	Time, Volume, Exchange, Day string
}

// The columns of a batch.
const (
	timeColumn = iota
	volumeColumn
	exchangeColumn
	dayColumn
	instrumentColumn
)

func (c Columns) fields() []records.Field {
	fields := []records.Field{
		timeColumn:       {Name: c.Time, Option: "Time", Aliases: []string{"UpdateTime", "更新时间", "最后修改时间", "时间", "DateTime", "Time"}},
		volumeColumn:     {Name: c.Volume, Option: "Volume", Aliases: []string{"Volume", "成交量", "数量"}},
		exchangeColumn:   {Name: c.Exchange, Option: "Exchange", Aliases: []string{"ExchangeID", "交易所代码"}, Optional: c.Exchange == ""},
		dayColumn:        {Name: c.Day, Option: "Day", Aliases: []string{"TradingDay", "交易日"}, Optional: c.Day == ""},
		instrumentColumn: {Name: c.Instrument, Option: "Instrument", Aliases: []string{"InstrumentID", "合约代码", "合约"}},
	}
	if c.Instrument == records.None {
		return fields[:instrumentColumn]
	}
	return fields
}
