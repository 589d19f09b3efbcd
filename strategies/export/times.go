package export

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

const day = 24 * time.Hour

// timeForm is one way in which a database spells a date or time. A fraction may follow any seconds.
type timeForm struct {
	layout            string
	date, clock, zone bool
}

// rareForms are those that parseTimestamp leaves.
var rareForms = [...]timeForm{
	{"2006-01-02", true, false, false},
	{"2006-01-02 15:04:05Z07:00:00", true, true, true},
	{"2006-01-02 15:04:05Z0700", true, true, true},
	{"2006-01-02T15:04:05Z0700", true, true, true},
	{"2006-01-02 15:04", true, true, false},
	{"2006-01-02 15:04Z07:00", true, true, true},
	{"2006-01-02T15:04", true, true, false},
	{"2006-01-02T15:04Z07:00", true, true, true},
	{"2006-01-02 15:04:05 -0700 MST", true, true, true}, // as Go programs store it in SQLite
	{"15:04:05", false, true, false},
	{"15:04", false, true, false},
	{"15:04:05Z07", false, true, true},
	{"15:04:05Z07:00", false, true, true},
}

// timeParser reads one column, and tries first the rare form that last worked.
type timeParser struct {
	last    int
	scratch []byte
}

// parse takes a time without a zone to be in UTC.
func (p *timeParser) parse(text []byte) (time.Time, timeForm, bool) {
	if t, zone, ok := p.parseTimestamp(text); ok {
		return t, timeForm{date: true, clock: true, zone: zone}, true
	}
	text, _, _ = bytes.Cut(text, []byte(" m=")) // Go's monotonic clock
	for i := range rareForms {
		at := (p.last + i) % len(rareForms)
		if t, err := time.Parse(rareForms[at].layout, string(text)); err == nil {
			p.last = at
			return t, rareForms[at], true
		}
	}
	return time.Time{}, timeForm{}, false
}

// parseTimestamp respells the usual forms as RFC 3339, which package time reads several times faster.
func (p *timeParser) parseTimestamp(text []byte) (t time.Time, zone, ok bool) {
	const afterDate, afterSeconds = len(time.DateOnly), len(time.DateTime)
	if len(text) < afterSeconds || text[afterDate] != ' ' && text[afterDate] != 'T' {
		return t, false, false
	}
	p.scratch = append(p.scratch[:0], text...)
	p.scratch[afterDate] = 'T'
	offset := text[afterSeconds:]
	if len(offset) > 0 {
		offset = bytes.TrimLeft(offset, ".0123456789")
	}
	switch len(offset) {
	case 0:
		p.scratch = append(p.scratch, 'Z')
	case len("+08"):
		p.scratch = append(p.scratch, ":00"...)
	}
	err := t.UnmarshalText(p.scratch)
	return t, len(offset) > 0, err == nil
}

// temporalText leaves as text what is no date, such as infinity or 0000-00-00.
func (c *converter) temporalText(text []byte, kind snapshot.Kind, parser *timeParser) xlsx.Cell {
	if kind == snapshot.Time {
		if d, ok := parseDuration(text); ok {
			return c.make.Time(d)
		}
	}
	t, form, ok := parser.parse(text)
	switch {
	case !ok:
		return xlsx.Cell{Kind: xlsx.Text, Value: text}
	case !form.clock:
		return c.make.Date(t)
	case !form.date:
		if form.zone {
			// With no date to go by, the zone's offset is today's, as in PostgreSQL.
			_, offset := time.Now().In(c.location).Zone()
			t = t.UTC().Add(time.Duration(offset) * time.Second)
		}
		return c.make.Time(t.Sub(t.Truncate(day)))
	case form.zone || kind == snapshot.Instant:
		return c.make.DateTime(t.In(c.location))
	default:
		return c.make.DateTime(t)
	}
}

// parseDuration reads H:MM:SS, where the hours of a MySQL TIME can go up to 838.
func parseDuration(text []byte) (time.Duration, bool) {
	before, after, _ := bytes.Cut(text, []byte(":"))
	hours, err := strconv.ParseUint(string(before), 10, 10)
	if err != nil {
		return 0, false
	}
	t, err := time.Parse("04:05", string(after))
	return time.Duration(hours)*time.Hour + t.Sub(t.Truncate(day)), err == nil
}

// temporalNumber reads a number in a SQLite date column as a Julian day or as Unix seconds.
// One that is plausible as neither, such as 20240131 or Excel's own 45293.5, stays the number that it is.
func (c *converter) temporalNumber(n float64, kind snapshot.Kind, number xlsx.Cell) xlsx.Cell {
	const julianEpoch = 2440587.5
	at := func(seconds float64) time.Time { return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC() }
	julian := snapshot.FirstJulianDay <= n && n < snapshot.EndJulianDay
	days := n / day.Seconds()
	midnight := n != 0 && days == math.Trunc(days)
	unix := snapshot.FirstUnixSecond <= n && n < snapshot.EndUnixSecond && (midnight || math.Abs(n) >= snapshot.SmallestUnixSecond)
	switch {
	case julian && kind == snapshot.Date:
		return c.make.Date(at((n - julianEpoch) * day.Seconds()))
	case julian && kind == snapshot.DateTime:
		return c.make.DateTime(at((n - julianEpoch) * day.Seconds()))
	case unix && midnight && kind == snapshot.Date:
		return c.make.Date(at(n))
	case unix && kind == snapshot.DateTime:
		return c.make.DateTime(at(n).In(c.location))
	default:
		return number
	}
}
