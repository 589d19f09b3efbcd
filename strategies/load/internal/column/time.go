package column

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// cutDigits splits text after its leading run of digits and marks.
func cutDigits(text []byte, marks ...byte) (run, rest []byte) {
	n := 0
	for n < len(text) && (text[n]-'0' <= 9 || slices.Contains(marks, text[n])) {
		n++
	}
	return text[:n], text[n:]
}

// checkTime refuses what a server would guess at or leave out. Whether the date exists is the server's to say.
func (c *Column) checkTime(text []byte) error {
	if c.NonFinite && string(bytes.TrimPrefix(text, []byte("-"))) == "infinity" {
		return nil
	}
	clock := text
	if c.Kind != Time {
		date, rest := cutDigits(text, '-', '/', '.')
		if year, _ := cutDigits(date); len(year) < 4 || len(date) < len("20060102") || len(date) > len("2006-01-02") {
			return errors.New("is not a date with the year first, such as 2024-12-31, the only order that cannot be misread")
		}
		if len(rest) == 0 {
			return nil
		}
		clock = bytes.TrimLeft(bytes.TrimPrefix(rest, []byte("T")), " ")
	}
	return c.checkClock(bytes.TrimPrefix(clock, []byte("-")))
}

func (c *Column) checkClock(clock []byte) error {
	run, zone := cutDigits(clock, ':', '.')
	seconds, fraction, _ := bytes.Cut(run, []byte("."))
	switch {
	case bytes.IndexByte(seconds, ':') < 1:
		return errors.New("does not have a time such as 23:59:59")
	case c.Kind == Date && len(bytes.TrimLeft(clock, "0:.")) > 0:
		return errors.New("would lose its time of day")
	case len(bytes.TrimRight(fraction, "0")) > c.Scale:
		return fmt.Errorf("would be rounded to %d decimals of a second", c.Scale)
	case len(zone) > 0 && !c.Zoned:
		return fmt.Errorf("would lose the %.20q after its time", zone)
	}
	return nil
}

func checkYear(text []byte) error {
	if year, rest := cutDigits(text); len(year) != len("2006") || len(rest) > 0 || year[0] == '0' && string(year) != "0000" {
		return errors.New("is not a year of four digits")
	}
	return nil
}
