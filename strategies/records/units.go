package records

import (
	"bytes"
	"maps"
	"slices"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// An amount is a number without what accountants write around it.
type amount struct {
	digits   []byte
	negative bool
	// unit is a currency sign, a percent sign, or empty.
	unit []byte
}

// readAmount peels off at most one sign and one unit, in any order, as in -$5, ($5), $(5) or 5- €.
// Whatever is left may or may not be a number.
func readAmount(text []byte) (a amount) {
	for signed := false; ; {
		text = bytes.TrimFunc(text, unicode.IsSpace)
		if rest, negative, found := cutAnySign(text); found && !signed {
			text, a.negative, signed = rest, negative, true
		} else if rest, unit := cutUnit(text); unit != nil && a.unit == nil {
			text, a.unit = rest, unit
		} else {
			if a.digits = text; len(text) == 0 && a.negative && a.unit != nil {
				a.digits = []byte("0") // Accountants write zero as "$ -".
			}
			return a
		}
	}
}

func cutAnySign(text []byte) (rest []byte, negative, found bool) {
	last, size := utf8.DecodeLastRune(text)
	if last == ')' && text[0] == '(' {
		return text[1 : len(text)-1], true, true
	}
	if last == '-' || last == '−' {
		return text[:len(text)-size], true, true
	}
	sign, rest := cutSign(text)
	return rest, sign < 0, len(rest) < len(text)
}

// cutUnit takes a percent sign off the end, or a currency sign off either. Up to three capitals may lead the latter, as in US$.
func cutUnit(text []byte) (rest, unit []byte) {
	const mostCapitals = 3
	isCapital := func(r rune) bool { return 'A' <= r && r <= 'Z' }
	capitals := len(text) - len(bytes.TrimLeftFunc(text, isCapital))
	if r, size := utf8.DecodeRune(text[capitals:]); capitals <= mostCapitals && unicode.Is(unicode.Sc, r) {
		return text[capitals+size:], text[:capitals+size]
	}
	r, size := utf8.DecodeLastRune(text)
	rest = text[:len(text)-size]
	if unicode.Is(unicode.Sc, r) {
		rest = bytes.TrimRightFunc(rest, isCapital)
	} else if r != '%' {
		return text, nil
	}
	return rest, text[len(rest):]
}

// A columnUnit is the one unit of a column, which all its files and workers share.
type columnUnit struct{ first atomic.Pointer[string] }

// admit takes the first unit that it meets for the column's, and refuses any other.
func (u *columnUnit) admit(unit []byte) error {
	if u == nil || unit == nil {
		return nil
	}
	if u.first.Load() == nil {
		u.first.CompareAndSwap(nil, new(string(unit)))
	}
	if first := *u.first.Load(); first != string(unit) {
		return twoUnits(string(unit), first)
	}
	return nil
}

func twoUnits(unit, first string) error {
	return askf("is in %s, but other values in the column are in %s; convert them to one unit", unit, first)
}

// unitsSeen lists the units that a scan found in the file's columns, or in theirs in later files.
func (r *Reader) unitsSeen() (seen []columnUnitSeen) {
	for _, column := range slices.Sorted(maps.Keys(r.notations)) {
		if settled := r.notations[column]; settled.unit.first.Load() != nil {
			seen = append(seen, columnUnitSeen{column, r.describe(column), *settled.unit.first.Load()})
		}
	}
	return seen
}
