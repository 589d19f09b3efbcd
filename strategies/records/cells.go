// What a cell looks like, which tells a header from data.

package records

import (
	"slices"
	"strings"
	"unicode"
)

// usualNulls are the texts that programs write for no value.
var usualNulls = []string{`\N`, "NULL", "(null)", "N/A", "#N/A", "NA", "NaN", "None", "nil", "-", "--", "—", "?"}

func isUsualNull(cell string) bool {
	return slices.ContainsFunc(usualNulls, func(marker string) bool { return strings.EqualFold(cell, marker) })
}

func isGap(cell string) bool { return cell == "" || isUsualNull(cell) }

// isValue reports a number, a date or the like, which would make an odd name for a column.
func isValue(cell string) bool { return isNumber(cell) || isStamp(cell) }

// isStamp reports a date, a time or an IPv4 address: several numbers, or a number
// and a month's name, that start the cell. A name such as "2m_temperature" has only one.
func isStamp(cell string) bool {
	shape := shapeOf(cell)
	return startsWithPart(shape) && strings.Contains(shape, numberPart) && strings.Count(shape, numberPart)+strings.Count(shape, datePart) > 1
}

// likeStamps reports two cells that start with a number or a month, and differ in nothing but those.
func likeStamps(a, b string) bool {
	shape := shapeOf(a)
	return startsWithPart(shape) && strings.Contains(shape, numberPart) && shape == shapeOf(b)
}

// These stand in a shape for a number, and for the name of a month or weekday.
const numberPart, datePart = "0", "1"

func startsWithPart(shape string) bool {
	return strings.HasPrefix(shape, numberPart) || strings.HasPrefix(shape, datePart)
}

// shapeOf makes "07 Nov 2023" and "9 October 2023" the same.
func shapeOf(cell string) string {
	const longestStamp = 80
	var shape strings.Builder
	for rest := cell[:min(len(cell), longestStamp)]; rest != ""; {
		afterNumber, afterWord := strings.TrimLeft(rest, "0123456789"), strings.TrimLeftFunc(rest, unicode.IsLetter)
		switch word := rest[:len(rest)-len(afterWord)]; {
		case len(afterNumber) < len(rest):
			shape.WriteString(numberPart)
			rest = afterNumber
		case isDateWord(word):
			shape.WriteString(datePart)
			rest = afterWord
		default:
			n := max(len(word), 1)
			shape.WriteString(rest[:n])
			rest = rest[n:]
		}
	}
	return shape.String()
}

// dateWords holds the English weekdays, and the months in English, German, French and Spanish.
var dateWords = strings.Fields(`monday tuesday wednesday thursday friday saturday sunday
	january february march april may june july august september october november december
	januar februar märz mrz mai juni juli oktober dezember
	janvier février mars avril juin juillet août septembre octobre novembre décembre
	enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre`)

// isDateWord accepts a name that is cut to three letters or more.
func isDateWord(word string) bool {
	if len(word) < 3 {
		return false
	}
	word = strings.ToLower(word)
	return slices.ContainsFunc(dateWords, func(name string) bool { return strings.HasPrefix(name, word) })
}
