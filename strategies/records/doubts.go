// The questions about rows that parse well, and yet may not be what they seem.

package records

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"
)

// totalLabels are the words with which reports label their sums.
var totalLabels = []string{
	"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "gesamtergebnis", "total général", "total general", "totale", "totaal", "итого",
	"合计", "总计", "合計", "總計", "総計", "汇总", "합계",
}

// startsWithTotalLabel reports a text that starts with a label such as "Total", "Total:" or "Sum of sales".
func startsWithTotalLabel(text []byte, delimiter byte) bool {
	for len(text) > 0 && (text[0] == delimiter || text[0] == ' ' || text[0] == '"') {
		text = text[1:]
	}
	if len(text) == 0 || text[0] < 'A' {
		return false
	}
	for _, label := range totalLabels {
		if n := len(label); len(text) > n && text[0]|0x20 == label[0]|0x20 && bytes.EqualFold(text[:n], []byte(label)) {
			if next, _ := utf8.DecodeRune(text[n:]); next == rune(delimiter) || strings.ContainsRune(` ":(：（`, next) {
				return true
			}
		}
	}
	return false
}

// isTotal reports a row that starts with such a label and holds a number.
func (s Syntax) isTotal(row []byte) bool {
	if !startsWithTotalLabel(row, s.Delimiter) {
		return false
	}
	var record Record
	_, _ = record.SplitAs(append(slices.Clip(row), '\n'), s) // Faults of syntax have their own errors.
	return slices.ContainsFunc(record.Fields, func(field []byte) bool { return isNumber(string(field)) })
}

func askAboutTotal(row []byte) error {
	return askf("the row %s looks like a total; if it is the last, set %v to leave it out, or %v to keep it",
		Excerpt(row), skipLastOption.To(1), skipLastOption.To(0))
}

func askAboutTotalAboveFooter(row []byte) error {
	return askf("the row %s looks like a total; set %v to the number of lines from it to the end, without blank ones, or %v to keep them all",
		Excerpt(row), skipLastOption, skipLastOption.To(0))
}

// isFooterLine reports a line with nothing after its first field, such as a signature below a table.
func (s Syntax) isFooterLine(line []byte) bool {
	from := 0
	if line[0] == '"' && !s.NoQuotes {
		from = s.pastQuotes(line, 0)
	}
	return s.isComment(line) || s.isBlankLine(line[s.fieldEnd(line, from):])
}

// lastFullLine is [Syntax.lastLine] that also passes over footer lines.
func (s Syntax) lastFullLine(data []byte) (start, end int) {
	for start, end = s.lastLine(data); start < end && s.isFooterLine(data[start:end]); {
		start, end = s.lastLine(data[:start])
	}
	return start, end
}

// CheckTotal asks about a total at the end of a file's last rows, which only footer lines follow.
// Rows lacks the lines that skipLast, the option, has cut off.
func (l *Layout) CheckTotal(rows []byte, skipLast *int) error {
	if l.Fields < 2 {
		return nil
	}
	start, end := l.lastFullLine(rows)
	row := bytes.TrimRight(rows[start:end], "\r\n")
	if !l.doubtsTotal(row, skipLast) {
		return nil
	}
	if last, _ := l.lastLine(rows); last == start && skipLast == nil {
		return askAboutTotal(row)
	}
	return askAboutTotalAboveFooter(row)
}

// doubtsTotal is stricter once lines are cut off, because no option can then keep a row such as "Total Wine,5".
func (s Syntax) doubtsTotal(row []byte, skipLast *int) bool {
	if skipLast == nil || *skipLast == 0 {
		return skipLast == nil && s.isTotal(row)
	}
	const around = ` ":`
	label, _, _ := bytes.Cut(bytes.TrimLeft(row, around+string(s.Delimiter)), []byte{s.Delimiter})
	return s.isTotal(row) && slices.Contains(totalLabels, strings.ToLower(strings.Trim(string(label), around)))
}

// CheckLastRow asks about a file's last row that is not blank, if that lacks fields or is labelled as a total.
func (l *Layout) CheckLastRow(row []byte) error {
	if row = bytes.TrimRight(row, "\r\n"); l.isTotal(row) {
		return askAboutTotal(row)
	}
	if !l.Escape && bytes.IndexByte(row, '"') < 0 && bytes.Count(row, []byte{l.Delimiter})+1 >= l.Fields {
		return nil // The usual case, which merge meets for every file, needs no parsing.
	}
	var record Record
	length, err := record.SplitAs(append(slices.Clip(row), '\n'), l.Syntax)
	switch fields := len(record.Fields); {
	case length == 0 || err != nil || record.Blank(): // Faults of syntax have their own errors.
		return nil
	case l.Ragged && fields == 1 && l.Fields > 2, !l.Ragged && fields < l.leastFields():
		return askf("the last row, %s, has %s where the first has %d; if it is a footer, set %v to its number of lines, or %v to keep it",
			Excerpt(row), english.Plural(fields, "field", ""), l.Fields, skipLastOption, skipLastOption.To(0))
	}
	return nil
}

// lastLine returns the offsets of the last line of data that is not blank. They are equal if there is none.
func (s Syntax) lastLine(data []byte) (start, end int) {
	for end = len(data); end > 0; end = start {
		if start = bytes.LastIndexByte(data[:end-1], '\n') + 1; !s.isBlankLine(data[start:end]) {
			break
		}
	}
	return start, end
}

// CheckQuotes asks about the first of some whole rows in which two bare quotes may have swallowed the rows between them.
func (l *Layout) CheckQuotes(rows []byte) error {
	if !l.QuotesInDoubt || bytes.IndexByte(rows, '"') < 0 {
		return nil
	}
	var record Record
	for length := 1; length > 0; rows = rows[length:] {
		length, _ = record.SplitAs(rows, l.Syntax) // Faults of syntax have their own errors.
		for i, field := range record.Fields {
			if record.Quoted[i] && bytes.IndexByte(field, '\t') >= 0 && bytes.IndexByte(field, '\n') >= 0 {
				return askf("the quoted field %s holds both a tab and a line break, so it may be several rows; if quotes are plain text in this file, set %v, or else %v",
					Excerpt(field), quoteOption.To(None), quoteOption.To(`"`))
			}
		}
	}
	return nil
}

// checkBatch asks about rows of the right width that may be several rows.
func (w *worker) checkBatch() {
	b, r := &w.batch, w.reader
	checkQuotes := r.QuotesInDoubt && !b.consecutive
	// Elsewhere, lines that a carriage return joins make a row too wide.
	checkLineEnds := b.mayHoldCR && (r.Fields == 1 || r.Ragged || r.Format.AnyWidth)
	if !checkQuotes && !checkLineEnds {
		return
	}
	for row := range b.Len {
		var err error
		if record := b.record(row); checkLineEnds && hasLoneCR(record, r.Syntax) {
			err = askf("%w", ErrLineEnds)
		} else if checkQuotes && countLines(record) > 1 {
			err = r.CheckQuotes(record)
		}
		if err != nil {
			w.reject(b.Line(row), Absent, err)
			return
		}
	}
}

// CheckNulls asks about an unquoted \N or NULL, unless [Format.Null] is set. A task that stores text calls it for each batch.
func (b *Batch) CheckNulls() {
	if b.worker.reader.Format.Null != nil {
		return
	}
	for i := range b.Columns {
		c := &b.Columns[i]
		for row := range b.Len {
			if text := c.Text(row); (string(text) == `\N` || string(text) == "NULL") && !c.Quoted(row) {
				b.Reject(row, i, askf("%s may stand for no value; if so set %v, and if it is text set %v", string(text), nullOption.To(string(text)), nullOption.To("")))
				break
			}
		}
	}
}
