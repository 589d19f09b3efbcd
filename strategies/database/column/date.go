package column

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// DateFormat says how to read a date that does not start with its year. The zero value refuses such dates.
type DateFormat string

// The date formats. Both read a month's English name wherever it stands.
const (
	DayFirst   DateFormat = "dmy"
	MonthFirst DateFormat = "mdy"
)

var (
	errNotDate   = errors.New("is not a date such as 2024-12-31")
	errShortYear = errors.New("has a year of two digits, whose century is unknown")
	errNoSuchDay = errors.New("is not a day of the calendar")
	// ErrDateFormat reports a date that needs a [DateFormat].
	ErrDateFormat = option.Errorf("does not start with its year; say whether the day or the month comes first with %v or %v",
		option.Name("DateFormat").To(DayFirst), option.Name("DateFormat").To(MonthFirst))
)

type date struct{ year, month, day int }

// cutNumber reads the leading digits of text. With more than nine, the value means nothing.
func cutNumber(text []byte) (value, digits int, rest []byte) {
	for digits < len(text) && text[digits]-'0' <= 9 {
		value = value*10 + int(text[digits]-'0')
		digits++
	}
	return value, digits, text[digits:]
}

// datePart is a number, or a month's name, which has no digits.
type datePart struct{ value, digits int }

func cutDatePart(text []byte) (_ datePart, rest []byte, ok bool) {
	if value, digits, rest := cutNumber(text); digits > 0 {
		return datePart{value, digits}, rest, true
	}
	rest = bytes.TrimLeftFunc(text, func(r rune) bool { return r|' ' >= 'a' && r|' ' <= 'z' })
	word := string(text[:len(text)-len(rest)])
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) {
			return datePart{value: int(month)}, rest, true
		}
	}
	return datePart{}, nil, false
}

// cutDateParts reads three parts. Numbers must have the same mark between them; beside a name, spaces will do.
func cutDateParts(text []byte) (parts [3]datePart, rest []byte, ok bool) {
	var marks [2][]byte
	rest = text
	for i := range parts {
		if i > 0 {
			n := 0
			for n < min(len(rest), 2) && strings.IndexByte("-/., ", rest[n]) >= 0 {
				n++
			}
			marks[i-1], rest = rest[:n], rest[n:]
		}
		if parts[i], rest, ok = cutDatePart(rest); !ok {
			return parts, nil, false
		}
	}
	named := parts[0].digits == 0 || parts[1].digits == 0
	return parts, rest, named || len(marks[0]) == 1 && bytes.Equal(marks[0], marks[1]) && marks[0][0] != ' ' && marks[0][0] != ','
}

// cutDate reads the date that text starts with.
func (f DateFormat) cutDate(text []byte) (d date, rest []byte, err error) {
	if n, digits, rest := cutNumber(text); digits == len("20060102") {
		d = date{n / 10000, n / 100 % 100, n % 100}
		return d, rest, d.check()
	}
	parts, rest, ok := cutDateParts(text)
	year, month, day := parts[2], parts[1], parts[0]
	yearFirst := parts[0].digits == 4
	switch {
	case yearFirst:
		year, day = day, year
	case day.digits == 0 || f == MonthFirst && month.digits > 0:
		month, day = day, month
	}
	switch {
	case !ok || month.digits > 2 || day.digits > 2 || day.digits == 0 || year.digits != 2 && year.digits != 4:
		return d, nil, errNotDate
	case year.digits == 2:
		return d, nil, errShortYear
	case !yearFirst && f == "":
		return d, nil, ErrDateFormat
	}
	d = date{year.value, month.value, day.value}
	if err = d.check(); err != nil && !yearFirst {
		err = option.Errorf("%w when read with %v", err, option.Name("DateFormat").To(f))
	}
	return d, rest, err
}

// check leaves MySQL's zero date to the server.
func (d date) check() error {
	if d == (date{}) || d.month >= 1 && d.month <= 12 && d.day >= 1 && (d.day <= 28 || d.at(clock{}, time.UTC).Day() == d.day) {
		return nil
	}
	return errNoSuchDay
}

func (d date) at(c clock, zone *time.Location) time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, c.hour, c.minute, c.second, 0, zone)
}

func (d date) appendTo(text []byte) []byte {
	text = appendPair(appendPair(text, d.year/100), d.year%100)
	return appendPair(append(appendPair(append(text, '-'), d.month), '-'), d.day)
}

// appendPair appends a number below 100 as two digits.
func appendPair(text []byte, n int) []byte { return append(text, '0'+byte(n/10), '0'+byte(n%10)) }
