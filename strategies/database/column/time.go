package column

import (
	"bytes"
	"errors"
	"fmt"
	"time"
)

var errNotClock = errors.New("does not have a time such as 23:59:59")

// clock is a time of day or, on MySQL, a duration. Its fraction includes the point, and its zone is whatever follows.
type clock struct {
	hour, minute, second int
	fraction, zone       []byte
}

func parseClock(text []byte) (c clock, err error) {
	var hourDigits, digits int
	c.hour, hourDigits, text = cutNumber(text)
	text, ok := bytes.CutPrefix(text, []byte(":"))
	if c.minute, digits, text = cutNumber(text); !ok || hourDigits == 0 || hourDigits > 3 || digits == 0 || digits > 2 || c.minute > 59 {
		return c, errNotClock
	}
	if text, ok = bytes.CutPrefix(text, []byte(":")); ok {
		if c.second, digits, text = cutNumber(text); digits == 0 || digits > 2 || c.second > 60 {
			return c, errNotClock
		}
		if len(text) > 0 && text[0] == '.' {
			_, digits, _ = cutNumber(text[1:])
			c.fraction, text = text[:1+digits], text[1+digits:]
		}
	}
	switch c.zone = text; {
	case c.second == 60:
		return c, errors.New("is a leap second, which would be stored as the second after it")
	case len(text) > 0 && (text[0] == '.' || text[0] == ':'):
		return c, errNotClock
	}
	return c, c.cutMeridiem()
}

// cutMeridiem moves an AM or PM from the zone into the hour.
func (c *clock) cutMeridiem() error {
	text := bytes.TrimLeft(c.zone, " ")
	word, _, _ := bytes.Cut(text, []byte(" "))
	afternoon := bytes.EqualFold(word, []byte("PM"))
	if !afternoon && !bytes.EqualFold(word, []byte("AM")) {
		return nil
	}
	if c.hour > 12 {
		return errNotClock
	}
	if c.hour %= 12; afternoon {
		c.hour += 12
	}
	c.zone = text[len(word):]
	return nil
}

// decimals counts the digits of the fraction that matter.
func (c clock) decimals() int { return max(len(bytes.TrimRight(c.fraction, "0"))-1, 0) }

func (c clock) appendTo(text []byte) []byte {
	if c.hour >= 100 {
		text = append(text, '0'+byte(c.hour/100))
	}
	text = appendPair(append(appendPair(append(appendPair(text, c.hour%100), ':'), c.minute), ':'), c.second)
	return append(append(text, c.fraction...), c.zone...)
}

// parseTimestamp reads a date, and the time of day that may follow it.
func (f DateFormat) parseTimestamp(text []byte) (d date, c clock, timed bool, err error) {
	d, rest, err := f.cutDate(text)
	if err != nil || len(rest) == 0 {
		return d, c, false, err
	}
	if c, err = parseClock(bytes.TrimLeft(bytes.TrimPrefix(rest, []byte("T")), ", ")); err == nil && c.hour > 23 {
		err = errors.New("has an hour past 23, which would be stored as the next day")
	}
	return d, c, true, err
}

// timestamp spells a date or timestamp in the one way that every database reads: 2024-12-31 23:59:59.
func (c *Column) timestamp(text []byte) ([]byte, error) {
	if c.NonFinite && string(bytes.TrimPrefix(text, []byte("-"))) == "infinity" {
		return text, nil
	}
	day, at, timed, err := c.DateFormat.parseTimestamp(text)
	if err != nil {
		return nil, err
	}
	if c.Kind == Date && at.hour+at.minute+at.second+at.decimals() > 0 {
		return nil, errors.New("would lose its time of day")
	}
	if err := c.checkClock(at); err != nil {
		return nil, err
	}
	if zone := c.zoneOf(at); zone != nil && zone != time.UTC {
		if stored := day.at(at, zone); stored.Day() != day.day || stored.Hour() != at.hour || stored.Minute() != at.minute {
			return nil, fmt.Errorf("never came in the time zone %s, whose clocks skipped it", zone)
		}
	}
	if c.scratch = day.appendTo(c.scratch[:0]); timed && c.Kind != Date {
		c.scratch = at.appendTo(append(c.scratch, ' '))
	}
	return c.scratch, nil
}

// zoneOf returns the place in which the server will read a time, or nil for a fixed offset.
func (c *Column) zoneOf(at clock) *time.Location {
	if len(at.zone) == 0 || c.Zone == nil {
		return c.Zone
	}
	if bytes.IndexByte(at.zone, '/') < 0 {
		return nil
	}
	name := bytes.TrimSpace(at.zone)
	if c.lastZone == nil || c.lastZone.String() != string(name) {
		c.lastZone, _ = time.LoadLocation(string(name)) // The server refuses a name that nobody knows.
	}
	return c.lastZone
}

func (c *Column) timeOfDay(text []byte) ([]byte, error) {
	unsigned := bytes.TrimPrefix(text, []byte("-"))
	at, err := parseClock(unsigned)
	if err != nil {
		return nil, err
	}
	c.scratch = at.appendTo(append(c.scratch[:0], text[:len(text)-len(unsigned)]...))
	return c.scratch, c.checkClock(at)
}

func (c *Column) checkClock(at clock) error {
	switch {
	case at.decimals() > c.Scale:
		return fmt.Errorf("would be rounded to %d decimals of a second", c.Scale)
	case len(at.zone) > 0 && !c.Zoned:
		return fmt.Errorf("would lose the %.20q after its time", at.zone)
	}
	return nil
}

// looseDate respells a date that SQLite's functions could not read, and takes any other text as it is.
func (c *Column) looseDate(text []byte) ([]byte, error) {
	trimmed := bytes.TrimSpace(text)
	if _, digits, _ := cutNumber(trimmed); digits > 4 || digits == 4 && len(trimmed) >= len(time.DateOnly) && trimmed[4] == '-' && trimmed[7] == '-' {
		return text, checkLoose(text)
	}
	value, err := c.timestamp(trimmed)
	if errors.Is(err, errNotDate) {
		return text, checkLoose(text)
	}
	return value, err
}

func checkYear(text []byte) error {
	if year, digits, rest := cutNumber(text); digits != len("2006") || len(rest) > 0 || year > 0 && year < 1000 {
		return errors.New("is not a year of four digits")
	}
	return nil
}
