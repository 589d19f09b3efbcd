package ticks

import (
	"strings"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// Columns picks columns by header name or by position from 1. An empty one is
// looked for under its usual names; Exchange and Day may then be missing.
type Columns struct {
	Instrument, Time, Volume, Exchange, Day string
}

// The columns of a batch. The optional ones follow.
const (
	instrumentColumn = iota
	timeColumn
	volumeColumn
	requiredColumns
)

type columnRule struct {
	flag  string
	names []string // in order of preference
	given bool
}

func (c Columns) rules() []columnRule {
	rule := func(flag, given string, usual ...string) columnRule {
		if given != "" {
			return columnRule{flag, []string{given}, true}
		}
		return columnRule{flag, usual, false}
	}
	return []columnRule{
		rule("--instrument", c.Instrument, "InstrumentID", "合约代码", "合约"),
		rule("--time", c.Time, "UpdateTime", "更新时间", "最后修改时间", "时间"),
		rule("--volume", c.Volume, "Volume", "成交量", "数量"),
		rule("--exchange", c.Exchange, "ExchangeID", "交易所代码"),
		rule("--day", c.Day, "TradingDay", "交易日"),
	}
}

// resolve returns the column to ask for. A usual name also stands for instrument_id or "Instrument Id".
func (r columnRule) resolve(header []string) (column string, known bool) {
	if r.given {
		return r.names[0], true
	}
	squeeze := strings.NewReplacer(" ", "", "_", "", "-", "", `"`, "")
	for _, usual := range r.names {
		for _, name := range header {
			if strings.EqualFold(squeeze.Replace(name), usual) {
				return name, true
			}
		}
	}
	return r.names[0], false
}

func (c Columns) wanted() (names []string) {
	for _, rule := range c.rules() {
		names = append(names, rule.names...)
	}
	return names
}

// layout says where one file keeps its columns.
type layout struct {
	indexes []int
	// exchange and day are columns of a batch, or absent.
	exchange, day int
	notation      records.Notation
}

const absent = -1

func (c Columns) find(in *records.Reader) (found layout, err error) {
	var inBatch []int
	for i, rule := range c.rules() {
		column, known := rule.resolve(in.Names)
		if !known && i >= requiredColumns {
			inBatch = append(inBatch, absent)
			continue
		}
		index, err := in.Find(column, rule.flag)
		if err != nil {
			return found, err
		}
		inBatch, found.indexes = append(inBatch, len(found.indexes)), append(found.indexes, index)
	}
	found.exchange, found.day = inBatch[requiredColumns], inBatch[requiredColumns+1]
	found.notation, err = in.Notation(found.indexes[volumeColumn])
	return found, err
}
