package records

import (
	"bytes"
	"cmp"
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
	Syntax
	// Fields is the number of columns, or zero if the text has no rows.
	Fields int
	// Names is the header without outer spaces, or nil if there is none.
	Names []string
	// SpareField says that rows may have one field more, if that is empty. RowFields is how many most have.
	SpareField bool
	RowFields  int
	// Ragged says that rows may stop short.
	Ragged bool
	// QuotesInDoubt marks a tab file, whose quotes may be plain text, unless [Format.Quote] has settled that.
	QuotesInDoubt bool
	// HeaderStart and BodyStart are offsets. Blank, skipped, title and sep= lines lie before the first.
	HeaderStart, BodyStart int
	// Titles is the number of rows above the header that were taken for a title.
	Titles int

	// lastIsUnused says that the last column has no name, and is empty in the first row and in most others.
	lastIsUnused bool
}

// makeLastSpare drops the last column, so that a row with a value in it is bad.
func (l *Layout) makeLastSpare() {
	l.Fields, l.Names, l.SpareField = l.Fields-1, l.Names[:l.Fields-1], true
}

// leastFields is the width of the shortest row that lacks nothing. An unnamed last column need not be there.
func (l *Layout) leastFields() int {
	if l.Fields > 1 && len(l.Names) == l.Fields && l.Names[l.Fields-1] == "" {
		return l.Fields - 1
	}
	return l.Fields
}

// Sniff works out the layout from head, the start of a text whose lines end in LF
// or CRLF. It passes over a last record with no line end, and compares bytes, so any
// ASCII-compatible encoding will do. Wanted lists names that the header is expected to hold.
func Sniff(head []byte, format Format, wanted ...string) (Layout, error) {
	best := bestReading(head, format, wanted, 0)
	return best.Layout, best.problem
}

// A reading is what the head looks like under one delimiter.
type reading struct {
	Layout
	rows []sampleRow // from the header on
	// named counts the wanted names in the header, and even the rows as wide as most.
	named, even int
	// problem is why the reading cannot be used, and problemAt the offset of the row at fault.
	problem   error
	problemAt int
}

// bestReading chooses the delimiter. The caller has passed over so many lines before head.
func bestReading(head []byte, format Format, wanted []string, linesAbove int) reading {
	start, declared := preamble(head, format.Skip)
	candidates := []byte(usualDelimiters)
	if delimiter := cmp.Or(format.Delimiter, declared); delimiter != 0 {
		candidates = []byte{delimiter}
	}
	var readings []reading
	for _, format.Delimiter = range candidates {
		readings = append(readings, read(head, start, format, wanted, linesAbove))
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return b.compare(a) })
	best := readings[0]
	if len(readings) > 1 && best.Fields > 1 && best.compare(readings[1]) == 0 {
		if other := readings[1]; best.Delimiter == ',' && other.commasAreDecimal() {
			best = other
		} else if best.problem == nil {
			best.problem = askf("both %q and %q could separate the fields; say which with %v", best.Delimiter, other.Delimiter, delimiterOption)
		}
	}
	if best.Fields > MaxColumns {
		best.problem = fmt.Errorf("the first row has too many columns: the limit is %d", MaxColumns)
	}
	return best
}

// preamble returns the offset after the lines to skip and any sep= line, and the delimiter that the latter declares.
func preamble(head []byte, skip int) (start int, delimiter byte) {
	for line := range bytes.Lines(head) {
		if skip--; skip < 0 {
			text := strings.Trim(string(line[:min(len(line), 64)]), "\"\r\n")
			if len(text) > 4 && strings.EqualFold(text[:4], "sep=") && strings.Trim(text[5:], text[4:5]+` "`) == "" && canMark(text[4]) {
				return start + len(line), text[4]
			}
			break
		}
		start += len(line)
	}
	return start, 0
}

// read reads head from an offset on, with the format's delimiter.
func read(head []byte, start int, format Format, wanted []string, linesAbove int) reading {
	r := reading{Layout: Layout{Syntax: format.syntax(), Ragged: format.Ragged, HeaderStart: start, BodyStart: start}}
	r.QuotesInDoubt = r.Delimiter == '\t' && format.Quote == "" && !format.AnyWidth
	all, end := sample(head, start, r.Syntax, format.AnyWidth)
	if len(all) == 0 {
		r.HeaderStart, r.BodyStart, r.problemAt = end, end, end
		return r
	}
	proven := true
	if !format.NoHeader && !format.Header {
		r.Titles, proven = findHeader(all, wanted, format.Ragged)
	}
	r.rows, r.problemAt = all[r.Titles:], all[r.Titles].start
	if format.NoHeader {
		r.settleWidth(format)
	} else {
		r.takeHeader(wanted)
	}
	for _, row := range r.rows {
		if n := len(row.cells); n == r.Fields || r.SpareField && n == r.Fields+1 {
			r.even++
		}
	}
	switch {
	case r.opensWithComment(head, all, format):
		r.problem, r.problemAt = errOpensWithComment, all[0].start
	case !proven:
		r.problem, r.problemAt = askAboutTitle(all[0], r.rows[0], linesAbove+countLines(head[:r.HeaderStart])), all[0].start
	}
	return r
}

// sample returns the first rows that are not blank, and the offset at which it stopped.
func sample(head []byte, at int, s Syntax, anyQuoting bool) (rows []sampleRow, end int) {
	var record Record
	afterBlank := false
	for len(rows) < sampleRows {
		length, err := record.SplitAs(head[at:], s)
		if length == 0 {
			break
		}
		blank := record.Blank()
		if !blank {
			rows = append(rows, sampleRow{at, at + length, cellsOf(&record, err != nil && !anyQuoting), afterBlank})
		}
		at, afterBlank = at+length, blank && len(record.Fields) > 0
	}
	return rows, at
}

// cellsOf trims a record's fields. Text after a quote is a sign of the wrong
// delimiter, so a spoiled record counts as a single cell.
func cellsOf(record *Record, spoiled bool) []string {
	fields := record.Fields
	if spoiled {
		fields = fields[:1]
	}
	cells := make([]string, len(fields))
	for i, field := range fields {
		cells[i] = string(bytes.TrimSpace(field[:min(len(field), longestName)]))
	}
	return cells
}

// settleWidth is for a text with no header, whose first row sets the width unless rows may differ.
func (r *reading) settleWidth(format Format) {
	switch r.Fields = len(r.rows[0].cells); {
	case format.AnyWidth:
		r.Fields = min(usualWidth(r.rows), MaxColumns)
	case format.Ragged:
		r.Fields = greatestWidth(r.rows)
	}
	r.RowFields = r.Fields
}

// takeHeader names the columns, but for an empty last one that only the header or only the rows have.
func (r *reading) takeHeader(wanted []string) {
	header, body := r.rows[0], r.rows[1:]
	r.Names, r.HeaderStart, r.BodyStart, r.named = header.cells, header.start, header.end, header.countNamed(wanted)
	r.Fields, r.RowFields = len(r.Names), len(r.Names)
	switch width := usualWidth(body); {
	case len(body) == 0:
	case width == r.Fields-1 && header.endsEmpty() && allEndEmpty(body, r.Fields):
		r.Names, r.Fields, r.RowFields, r.SpareField = r.Names[:width], width, width, true
	case width == r.Fields+1 && allEndEmpty(body, width):
		r.RowFields, r.SpareField = width, true
	case header.endsEmpty():
		r.lastIsUnused = body[0].filled() < r.Fields && 2*countFilled(body, r.Fields) <= len(body)
	}
}

// countFilled counts the rows that have a value in their nth cell or later.
func countFilled(rows []sampleRow, n int) (count int) {
	for _, row := range rows {
		if row.filled() >= n {
			count++
		}
	}
	return count
}

func (r *reading) compare(other reading) int {
	return cmp.Or(
		cmp.Compare(r.named, other.named),
		cmp.Compare(min(r.Fields, 2), min(other.Fields, 2)),
		cmp.Compare(r.even*len(other.rows), other.even*len(r.rows)),
		cmp.Compare(other.Titles, r.Titles),
	)
}

// commasAreDecimal reports whether every comma is part of a number, as in "Oslo;1,5".
func (r *reading) commasAreDecimal() bool {
	return !slices.ContainsFunc(r.rows, func(row sampleRow) bool {
		return slices.ContainsFunc(row.cells, func(cell string) bool { return strings.Contains(cell, ",") && !isNumber(cell) })
	})
}
