package datagen

import (
	"context"
	"errors"
	"io"
	"strings"
)

// Market is futures market data: a row of 46 columns for each snapshot of a
// contract. Its answers are [GroupmaxAnswer], with InstrumentID as the key and
// Volume as the value, [TicksAnswer] and [TicksPerInstrumentAnswer].
type Market struct {
	Seed uint64
	Size Size
	// Keys is the number of contracts, and Skew that of [NewPicker].
	Keys int
	Skew float64
	Form Form
}

// The usual number of contracts, and how unequal their activity is.
const (
	MarketKeys = 1152
	MarketSkew = 0.6
)

const marketColumns = `TradingDay SettlementGroupID SettlementID LastPrice PreSettlementPrice
	PreClosePrice PreOpenInterest OpenPrice HighestPrice LowestPrice
	Volume Turnover OpenInterest ClosePrice SettlementPrice
	UpperLimitPrice LowerLimitPrice PreDelta CurrDelta UpdateTime UpdateMillisec InstrumentID
	BidPrice1 BidVolume1 AskPrice1 AskVolume1 BidPrice2 BidVolume2 AskPrice2 AskVolume2
	BidPrice3 BidVolume3 AskPrice3 AskVolume3 BidPrice4 BidVolume4 AskPrice4 AskVolume4
	BidPrice5 BidVolume5 AskPrice5 AskVolume5 AveragePrice ActionDay ExchangeID ExchangeInstID`

// Check reports settings that are out of range.
func (m Market) Check() error { return m.Form.check(m.Keys, m.Skew) }

// Columns names the columns.
func (m Market) Columns() []string {
	return append(strings.Fields(marketColumns), m.Form.addedColumns()...)
}

func (m Market) rowBytes() int64 { return m.Form.rowBytes(230, 46) }

// Info implements [Spec].
func (m Market) Info() Info {
	bytes := m.Size.Estimate(m.rowBytes())
	return Info{Name: "market.csv", Version: 1, Bytes: bytes + min(bytes, int64(m.Keys)*m.rowBytes())}
}

// tick is what the answers need of one row.
type tick struct {
	contract int
	minute   int // counted from the opening of the first trading day
	volume   int
}

// WriteFile implements [File].
func (m Market) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	if err := m.Check(); err != nil {
		return 0, err
	}
	f := marketWriter{
		seed:      m.Seed,
		contracts: m.Keys,
		picker:    NewPicker(m.Keys, m.Skew),
		calendar:  newCalendar(m.Size.Estimate(m.rowBytes())/m.rowBytes(), m.Keys),
		out:       m.Form.writer(','),
	}
	stream := Stream[tick]{Seed: m.Seed, Size: m.Size, Header: f.out.header(m.Columns()), Row: f.appendRow}
	if !answers.Wanted() {
		return stream.Write(ctx, w)
	}

	best, busiest, number := make(winners, m.Keys), newBusiest(m.Keys), int64(0)
	stream.Keep = func(ticks []tick) error {
		for _, t := range ticks {
			number++
			best.see(t.contract, t.volume, number)
			busiest.see(t, number)
		}
		return nil
	}
	rows, err := stream.Write(ctx, w)
	if err != nil {
		return 0, err
	}
	return rows, errors.Join(saveWinners(answers, best, stream), busiest.save(answers, &f))
}

// marketWriter makes the rows of a [Market].
type marketWriter struct {
	seed      uint64
	contracts int
	picker    *Picker
	calendar  calendar
	out       *csvWriter
}

func (f *marketWriter) appendRow(buf []byte, r *Rand, row int64) ([]byte, tick) {
	c, now, out := f.contract(f.picker.Pick(r)), f.calendar.at(row), f.out
	volume := c.volume(now)
	swing := c.price / 64
	last := c.price + int(c.noise(now.minute)%uint64(swing)) - swing/2 + r.N(3)
	price := func(buf []byte, n int) []byte {
		if c.decimals {
			return out.tenths(buf, n)
		}
		return out.number(buf, n)
	}

	buf = out.number(out.begin(buf), c.tradingDay(now))
	buf = out.number(out.next(buf), 1)
	buf = price(price(price(buf, last), c.price), c.price+2)
	buf = out.number(buf, c.interest)
	buf = price(price(price(buf, c.price+1), c.price+swing), c.price-swing)
	buf = out.number(out.number(buf, volume), volume*c.price*10)
	buf = out.number(buf, c.interest+volume/8)
	buf = out.text(out.next(buf), c.exchange.unset)
	buf = price(price(buf, c.price+5*swing), c.price-5*swing)
	buf = out.number(out.number(buf, 0), 0)
	buf = out.number(out.next(now.appendTime(buf)), now.millisecond())
	buf = out.next(c.appendID(append(buf, out.keyPrefix...)))
	for level := range 5 {
		lots := r.Uint64()
		buf = out.number(price(buf, last-level), 1+int(lots&255>>(lots>>8&3)))
		buf = out.number(price(buf, last+level+1), 1+int(lots>>16&255>>(lots>>24&3)))
	}
	buf = out.number(price(buf, (last+c.price)/2), now.actionDay())
	buf = out.next(out.text(buf, c.exchange.name))
	return out.finish(buf, r), tick{c.number, now.minute, volume}
}
