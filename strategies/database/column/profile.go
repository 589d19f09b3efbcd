package column

import (
	"bytes"
	"errors"
	"fmt"
)

// Types holds a database's names for the types that its dialects spell differently.
type Types struct {
	// Timestamp keeps whole seconds at least, and FineTimestamp microseconds. ZonedTimestamp is empty if there is none.
	Timestamp, FineTimestamp, ZonedTimestamp string
	// DecimalDigits is how many digits a decimal keeps.
	DecimalDigits int
}

// forms is a set of the ways in which values are written.
type forms uint16

const (
	formText forms = 1 << iota
	formInteger
	formPoint
	formComma
	// formSureMark is a number whose mark cannot be one that groups thousands.
	formSureMark
	formBoolean
	formDate
	formLocalTime
	formZonedTime
	formFraction
	// formUnreadDate is a date that needs a [DateFormat].
	formUnreadDate
	// formBadDate is text that is written like a date, and is none.
	formBadDate
)

// Style is what is known beforehand of how a file writes its values.
type Style struct {
	Delimiter byte
	// Point is the decimal mark, or zero if it is not known.
	Point      byte
	DateFormat DateFormat
}

// A Profile finds a type that holds all of a column's values unchanged. Its zero value has seen none.
type Profile struct {
	seen forms
	// wholeDigits and decimals are the most that a number had on each side of its mark.
	wholeDigits, decimals int
	// shortest is the fewest decimals of a number with a mark, and padded the most of one that ends in 0.
	shortest, padded int
}

// IsText reports that a value fits no type, so that no further one can change the outcome.
func (p *Profile) IsText() bool { return p.seen&formText != 0 }

// HasBadDate reports that such a value is written like a date.
func (p *Profile) HasBadDate() bool { return p.seen&formBadDate != 0 }

// MayMerge reports numbers such as 3.10 beside 3.1, which may be versions that a decimal would not tell apart.
func (p *Profile) MayMerge() bool { return p.padded > p.shortest }

func (p *Profile) addShortest(decimals int) {
	if decimals > 0 && (p.shortest == 0 || decimals < p.shortest) {
		p.shortest = decimals
	}
}

// Add takes in a value that is not NULL.
func (p *Profile) Add(text []byte, style Style) {
	if form := p.numberForm(text, style); form != 0 {
		p.seen |= form
	} else if _, ok := flagDigit(text); ok {
		p.seen |= formBoolean
	} else {
		p.seen |= timeForm(text, style.DateFormat)
	}
}

// Merge takes in the values that another profile has seen.
func (p *Profile) Merge(other Profile) {
	p.seen |= other.seen
	p.wholeDigits, p.decimals, p.padded = max(p.wholeDigits, other.wholeDigits), max(p.decimals, other.decimals), max(p.padded, other.padded)
	p.addShortest(other.shortest)
}

// numberForm returns zero unless text is digits with perhaps a minus and a mark.
func (p *Profile) numberForm(text []byte, style Style) forms {
	unsigned, negative := bytes.CutPrefix(text, []byte("-"))
	_, whole, rest := cutNumber(unsigned)
	if whole == 0 {
		return 0
	}
	form, decimals := formInteger, 0
	if len(rest) > 0 {
		mark := rest[0]
		if _, decimals, rest = cutNumber(rest[1:]); decimals == 0 || len(rest) > 0 {
			return 0
		}
		form = style.markForm(mark, decimals == 3 && whole <= 3 && unsigned[0] != '0')
		if p.addShortest(decimals); text[len(text)-1] == '0' {
			p.padded = max(p.padded, decimals)
		}
	}
	p.wholeDigits, p.decimals = max(p.wholeDigits, whole), max(p.decimals, decimals)
	// These would come back without their leading zeros or their sign, or not fit.
	if unsigned[0] == '0' && (whole > 1 || negative && decimals == 0) || decimals == 0 && !fitsInt64(text) {
		return formText
	}
	return form
}

// markForm judges a number's mark, which mayGroup thousands if it stands where such a mark would.
func (s Style) markForm(mark byte, mayGroup bool) forms {
	form := formPoint
	if mark == ',' {
		form = formComma
	}
	switch {
	case mark != '.' && mark != ',':
		return formText
	case mark == s.Point:
		return form | formSureMark
	// Among commas, "1,5" is more often a list than a number.
	case s.Point != 0 || mark == s.Delimiter:
		return formText
	// 1.234 is in doubt only among semicolons, which decimal commas bring with them.
	case mayGroup && (mark == ',' || s.Delimiter == ';'):
		return form
	}
	return form | formSureMark
}

func timeForm(text []byte, format DateFormat) forms {
	day, at, timed, err := format.parseTimestamp(text)
	_, firstDigits, _ := cutNumber(text)
	switch {
	case errors.Is(err, ErrDateFormat):
		return formUnreadDate
	case format != "" && err != nil && !errors.Is(err, errNotDate):
		return formText | formBadDate
	// 2024.1.2 is more often a version than a date.
	case err != nil || day.year == 0 || at.decimals() > 6 || firstDigits > 4 || firstDigits == 4 && !timed && len(text) < len("2006-01-02"):
		return formText
	case !timed:
		return formDate
	}
	form := formLocalTime
	if len(at.zone) > 0 {
		if form = formZonedTime; !isOffset(bytes.TrimPrefix(at.zone, []byte(" "))) {
			return formText
		}
	}
	if at.decimals() > 0 {
		form |= formFraction
	}
	return form
}

// isOffset reports a zone that has one meaning: Z, UTC, +02, +0200 or +02:00.
func isOffset(zone []byte) bool {
	if len(zone) < len("+02") || zone[0] != '+' && zone[0] != '-' {
		return string(zone) == "Z" || string(zone) == "UTC"
	}
	hours, hourDigits, _ := cutNumber(zone[1:3])
	minutes, digits, rest := cutNumber(bytes.TrimPrefix(zone[3:], []byte(":")))
	return hourDigits == 2 && hours <= 14 && (len(zone) == 3 || digits == 2 && minutes < 60 && len(rest) == 0)
}

// NeedsDateFormat reports a column that would be one of dates with a [DateFormat].
func (p *Profile) NeedsDateFormat() bool {
	return p.seen&formUnreadDate != 0 && p.seen&(formText|formInteger|formPoint|formComma|formBoolean) == 0
}

// Point returns the decimal mark of the column's numbers.
func (p *Profile) Point() byte {
	if p.seen&formComma != 0 {
		return ','
	}
	return '.'
}

// Type returns the column's type, or "" for text.
func (p *Profile) Type(names Types) string {
	const usualDigits, mostDecimals = 18, 30
	switch p.seen {
	case formInteger:
		return "bigint"
	case formBoolean:
		return "boolean"
	case formDate:
		return "date"
	case formZonedTime, formZonedTime | formFraction:
		return names.ZonedTimestamp
	}
	switch p.seen &^ formDate {
	case formLocalTime:
		return names.Timestamp
	case formLocalTime | formFraction:
		return names.FineTimestamp
	}
	marks, digits := p.seen&^formInteger, p.wholeDigits+p.decimals
	if marks != formPoint|formSureMark && marks != formComma|formSureMark || digits > names.DecimalDigits || p.decimals > mostDecimals || p.MayMerge() {
		return ""
	}
	// The spare digits are for rows that are appended later.
	precision := names.DecimalDigits
	if digits < usualDigits {
		precision = min(precision, usualDigits)
	}
	return fmt.Sprintf("decimal(%d,%d)", precision, p.decimals)
}
