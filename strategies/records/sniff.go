package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	usualDelimiters = ",;\t|"
	// sampleRows is how many rows settle the delimiter and the header.
	sampleRows = 40
	// longestName bounds what is copied of a sampled cell.
	longestName = 64 << 10
)

// Layout is the form of a CSV text.
type Layout struct {
	Delimiter byte
	// Fields is the width of every row, or zero if the text has no rows.
	Fields int
	// Names is the header without outer spaces, or nil if there is none.
	Names []string
	// HeaderStart and BodyStart are offsets. Blank, skipped, title and sep= lines lie before the first.
	HeaderStart, BodyStart int
	// Titles is the number of rows above the header that were taken for a title.
	Titles int
}

// Sniff works out the layout from head, the start of a text whose lines end in LF
// or CRLF. It passes over a last record with no line end, and compares bytes, so any
// ASCII-compatible encoding will do. Wanted lists names that the header is expected to hold.
func Sniff(head []byte, format Format, wanted ...string) (Layout, error) {
	best, err := bestReading(head, format, wanted)
	return best.Layout, err
}

// A reading is what the head looks like under one delimiter.
type reading struct {
	Layout
	rows []sampleRow // from the header on
	// named counts the wanted names in the header, and even the rows as wide as it.
	named, even int
}

type sampleRow struct {
	start, end int
	cells      []string
}

func bestReading(head []byte, format Format, wanted []string) (reading, error) {
	start, declared := preamble(head, format.Skip)
	candidates := []byte(usualDelimiters)
	if delimiter := cmp.Or(format.Delimiter, declared); delimiter != 0 {
		candidates = []byte{delimiter}
	}
	var readings []reading
	for _, delimiter := range candidates {
		readings = append(readings, read(head, start, delimiter, format, wanted))
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return b.compare(a) })
	best := readings[0]
	if len(readings) > 1 && best.Fields > 1 && best.compare(readings[1]) == 0 {
		other := readings[1]
		if best.Delimiter != ',' || !other.commasAreDecimal() {
			return best, fmt.Errorf("both %q and %q could part the fields; say which with --delimiter", best.Delimiter, other.Delimiter)
		}
		best = other
	}
	if best.Fields > MaxColumns {
		return best, fmt.Errorf("the first row has too many columns: the limit is %d", MaxColumns)
	}
	return best, nil
}

// preamble returns the offset after the lines to skip and any sep= line, and the delimiter that the latter declares.
func preamble(head []byte, skip int) (start int, delimiter byte) {
	for line := range bytes.Lines(head) {
		if skip--; skip < 0 {
			text := strings.Trim(string(line[:min(len(line), 64)]), "\"\r\n")
			if len(text) > 4 && strings.EqualFold(text[:4], "sep=") && strings.Trim(text[5:], text[4:5]+` "`) == "" && text[4] < 0x80 {
				return start + len(line), text[4]
			}
			break
		}
		start += len(line)
	}
	return start, 0
}

func read(head []byte, at int, delimiter byte, format Format, wanted []string) reading {
	r := reading{Layout: Layout{Delimiter: delimiter, HeaderStart: at, BodyStart: at}}
	var record Record
	for len(r.rows) < sampleRows {
		length, err := record.Split(head[at:], delimiter)
		if length == 0 {
			break
		}
		if !record.Blank() {
			r.rows = append(r.rows, sampleRow{at, at + length, cellsOf(&record, err)})
		}
		at += length
	}
	if len(r.rows) == 0 {
		r.HeaderStart, r.BodyStart = at, at
		return r
	}
	if !format.NoHeader {
		r.Titles, r.named = findHeader(r.rows, wanted, format.Header)
	}
	r.rows = r.rows[r.Titles:]
	first := r.rows[0]
	r.Fields = len(first.cells)
	if !format.NoHeader {
		r.Names, r.HeaderStart, r.BodyStart = first.cells, first.start, first.end
	}
	for _, row := range r.rows {
		if len(row.cells) == r.Fields {
			r.even++
		}
	}
	return r
}

// cellsOf trims a record's fields. Text after a quote is a sign of the wrong
// delimiter, so such a record counts as a single cell.
func cellsOf(record *Record, splitErr error) []string {
	if splitErr != nil {
		return []string{string(record.Fields[0][:min(len(record.Fields[0]), longestName)])}
	}
	cells := make([]string, len(record.Fields))
	for i := range cells {
		cells[i] = string(bytes.TrimSpace(record.Fields[i][:min(len(record.Fields[i]), longestName)]))
	}
	return cells
}

func (r reading) compare(other reading) int {
	return cmp.Or(
		cmp.Compare(r.named, other.named),
		cmp.Compare(min(r.Fields, 2), min(other.Fields, 2)),
		cmp.Compare(r.even*len(other.rows), other.even*len(r.rows)),
		cmp.Compare(other.Titles, r.Titles),
	)
}

// commasAreDecimal reports whether every comma is part of a number, as in "Oslo;1,5".
func (r reading) commasAreDecimal() bool {
	return !slices.ContainsFunc(r.rows, func(row sampleRow) bool {
		return slices.ContainsFunc(row.cells, func(cell string) bool { return strings.Contains(cell, ",") && !isNumber(cell) })
	})
}

var errHeaderLooksLikeData = errors.New("the first row looks like data, not like a header; say which it is with --no-header or --header")

// headerLooksLikeData reports a header that no wanted name vouches for, and that
// has a number above a number or a gap, a stamp above a like one, or only gaps above numbers.
// With no row below it, a number or a stamp is enough.
func (r reading) headerLooksLikeData() bool {
	if r.named > 0 {
		return false
	}
	if len(r.rows) == 1 {
		return slices.ContainsFunc(r.Names, func(name string) bool { return isNumber(name) || isStamp(name) })
	}
	lone := r.rows[0].lone()
	for _, below := range r.rows[1:] {
		for i, cell := range below.cells[:min(len(r.Names), len(below.cells))] {
			if isNumber(r.Names[i]) && (cell == "" || isNumber(cell)) || lone && i > 0 && isNumber(cell) || likeStamps(r.Names[i], cell) {
				return true
			}
		}
	}
	return false
}

// isStamp reports a cell that starts with a number and has more, as dates, times
// and IPv4 addresses do. A name such as "2m_temperature" has only one.
func isStamp(cell string) bool {
	return startsWithDigit(cell) && len(strings.FieldsFunc(cell, func(c rune) bool { return !isDigit(c) })) > 1
}

// likeStamps reports two cells that start with a number and differ in nothing but their numbers.
func likeStamps(a, b string) bool {
	return startsWithDigit(a) && startsWithDigit(b) && slices.Equal(strings.FieldsFunc(a, isDigit), strings.FieldsFunc(b, isDigit))
}

func startsWithDigit(cell string) bool { return cell != "" && isDigit(rune(cell[0])) }

func isDigit(c rune) bool { return '0' <= c && c <= '9' }
