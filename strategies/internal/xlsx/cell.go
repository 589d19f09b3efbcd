// Package xlsx writes workbooks as a stream, from batches of rows that are encoded in parallel.
//
// [Cells] decides how each value is best kept in a spreadsheet, an [Encoder] turns cells into
// compressed XML, and a [Workbook] joins the results. Strings are inline, so nothing grows with
// the number of rows.
package xlsx

import "strings"

// Excel's limits.
const (
	MaxRows    = 1 << 20
	MaxColumns = 1 << 14
	// MaxText is the length of a cell's text in UTF-16 units.
	MaxText = 1<<15 - 1
	// MaxSheetBytes keeps a sheet's XML under 4 GiB. Excel calls a larger one damaged unless its
	// zip header, which is written before the size is known, announces it.
	MaxSheetBytes = 1<<32 - 1<<20
)

// Kind is the type of a cell, with the way in which it is shown.
type Kind uint8

// The kinds from Bool up to Heading have a [Kind.Format].
const (
	Empty Kind = iota
	Text
	Number
	Bool
	Date
	DateTime
	DateTimeMillis
	Time
	TimeMillis
	Duration
	// LongInteger is one that the general format would show with an exponent.
	// LongInteger+n is a number that is shown with n decimals.
	LongInteger
	Heading = LongInteger + maxScale + 1 // bold text
	// Kinds is the number of kinds.
	Kinds = Heading + 1
)

// maxScale is the most decimals that have a format of their own.
const maxScale = 18

// Format returns the number format of the kind, or "" if it needs none.
func (k Kind) Format() string {
	if LongInteger < k && k < Heading {
		return "0." + strings.Repeat("0", int(k-LongInteger))
	}
	return [Kinds]string{
		Bool:           `"TRUE";"TRUE";"FALSE"`, // without it, LibreOffice shows some as 0 and 1
		LongInteger:    "0",
		Date:           "yyyy-mm-dd",
		DateTime:       "yyyy-mm-dd hh:mm:ss",
		DateTimeMillis: "yyyy-mm-dd hh:mm:ss.000",
		Time:           "hh:mm:ss",
		TimeMillis:     "hh:mm:ss.000",
		Duration:       "[h]:mm:ss",
	}[k]
}

// Cell is one value: unescaped UTF-8 for text, 0 or 1 for Bool, and otherwise a number in digits.
type Cell struct {
	Value []byte
	Kind  Kind
}

// Column is a heading and a width in characters.
type Column struct {
	Name  string
	Width int
}

// Header returns the first row of a sheet.
func Header(columns []Column) []Cell {
	header := make([]Cell, len(columns))
	for i, column := range columns {
		header[i] = Cell{[]byte(column.Name), Heading}
	}
	return header
}
