package datagen

// A trading day opens at 21:00 on the evening before and crosses midnight.
var marketSessions = [...]struct{ opens, minutes int }{
	{21 * 60, 330}, {9 * 60, 75}, {10*60 + 30, 60}, {13*60 + 30, 90},
}

const (
	tradingMinutes = 330 + 75 + 60 + 90
	// A minute has so many ticks for each contract, on average, in all but small files.
	ticksPerMinute = 20
	// A small file still covers so many days, with fewer minutes in each.
	leastDays          = 3
	leastMinutesPerDay = 16
)

// calendar says when each row happens.
type calendar struct {
	minutesPerDay int
	rowsPerMinute int64
	firstMinute   int
}

func newCalendar(rows int64, contracts int) calendar {
	minutes := max(rows/int64(ticksPerMinute*max(contracts, MarketKeys)), leastDays*leastMinutesPerDay)
	perDay := int(min(minutes/leastDays, tradingMinutes))
	// The file begins in the morning, with the counters already high.
	return calendar{minutesPerDay: perDay, rowsPerMinute: rows/minutes + 1, firstMinute: perDay * 2 / 3}
}

// moment is a time on the calendar.
type moment struct {
	// minute and ofDay count the minutes that have rows: in all, and since the day opened.
	minute, day, ofDay int
	// clock is minutes since midnight, and part how much of the minute has passed, out of wholeMinute.
	clock, part int
	night       bool
}

const wholeMinute = 60_000

func (c calendar) at(row int64) moment {
	now := c.start(c.firstMinute + int(row/c.rowsPerMinute))
	now.part = int(row % c.rowsPerMinute * wholeMinute / c.rowsPerMinute)
	return now
}

func (c calendar) start(minute int) moment {
	now := moment{minute: minute, day: minute / c.minutesPerDay, ofDay: minute % c.minutesPerDay}
	traded := now.ofDay * tradingMinutes / c.minutesPerDay
	for i, session := range marketSessions {
		if traded < session.minutes {
			now.clock, now.night = (session.opens+traded)%(24*60), i == 0
			break
		}
		traded -= session.minutes
	}
	return now
}

// appendTime appends HH:MM:SS.
func (m moment) appendTime(buf []byte) []byte {
	h, n, s := byte(m.clock/60), byte(m.clock%60), byte(m.part/1000)
	return append(buf, '0'+h/10, '0'+h%10, ':', '0'+n/10, '0'+n%10, ':', '0'+s/10, '0'+s%10)
}

// millisecond is 0 or 500: exchanges send two snapshots a second.
func (m moment) millisecond() int { return m.part % 1000 / 500 * 500 }

func (m moment) actionDay() int {
	if m.clock >= marketSessions[0].opens {
		return marketDate(m.day - 1)
	}
	return marketDate(m.day)
}

// marketDate gives a day as YYYYMMDD. The market trades on the first 28 days of each month.
func marketDate(day int) int {
	n := day + 4
	return (2026+n/28/12)*10000 + (n/28%12+1)*100 + n%28 + 1
}
