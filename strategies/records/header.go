// Which row is the header. Rows above it are passed over only on proof.

package records

import (
	"bytes"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// A sampleRow is one of the first rows that are not blank.
type sampleRow struct {
	start, end int
	cells      []string
	afterBlank bool
}

// filled counts the cells up to the last that is not empty.
func (r sampleRow) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// lone reports a row with nothing after its first cell, which is how a spreadsheet saves a title.
func (r sampleRow) lone() bool { return r.filled() <= 1 }

func (r sampleRow) endsEmpty() bool { return len(r.cells) > 1 && r.cells[len(r.cells)-1] == "" }

func (r sampleRow) allWords() bool { return !slices.ContainsFunc(r.cells, isValue) }

func (r sampleRow) countValues() (n int) {
	for _, cell := range r.cells {
		if isValue(cell) {
			n++
		}
	}
	return n
}

// countNamed counts the wanted names that the row holds.
func (r sampleRow) countNamed(wanted []string) (n int) {
	for _, name := range wanted {
		if !isNumber(name) && len(positionsOf(r.cells, name)) > 0 {
			n++
		}
	}
	return n
}

// fits reports whether a row could head rows. An empty last column on either side is no difference.
func (r sampleRow) fits(rows []sampleRow, width int) bool {
	switch len(r.cells) {
	case width + 1:
		return r.endsEmpty() && width > 1
	case width - 1:
		return width > 2 && allEndEmpty(rows, width)
	}
	return len(r.cells) == width
}

// allEndEmpty reports whether every row of a width has an empty last cell.
func allEndEmpty(rows []sampleRow, width int) bool {
	return !slices.ContainsFunc(rows, func(row sampleRow) bool { return len(row.cells) == width && !row.endsEmpty() })
}

// usualWidth returns the commonest width, and of equally common ones the greatest.
func usualWidth(rows []sampleRow) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		n := len(row.cells)
		if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
			width = n
		}
	}
	return width
}

func greatestWidth(rows []sampleRow) (width int) {
	for _, row := range rows {
		width = max(width, len(row.cells))
	}
	return width
}

// wordsOverValues reports whether the first row is all words, and one of them stands over mostly numbers or dates.
func wordsOverValues(rows []sampleRow) bool {
	if len(rows) < 2 || !rows[0].allWords() {
		return false
	}
	for i, name := range rows[0].cells {
		lead := 0
		for _, below := range rows[1:] {
			if name == "" || i >= len(below.cells) || isGap(below.cells[i]) {
				continue
			}
			if lead--; isValue(below.cells[i]) {
				lead += 2
			}
		}
		if lead > 0 && !isUsualNull(name) {
			return true
		}
	}
	return false
}

// setOff reports a blank line above the first row, in a text that is not double-spaced.
func setOff(rows []sampleRow) bool {
	return rows[0].afterBlank && (len(rows) < 2 || !rows[1].afterBlank)
}

// findHeader returns how many rows seem to lie above the header, and whether the rows prove it.
func findHeader(rows []sampleRow, wanted []string, ragged bool) (titles int, proven bool) {
	first := rows[0].countNamed(wanted)
	// Further down, a single wanted name could be data.
	if named := slices.IndexFunc(rows, func(row sampleRow) bool { return row.countNamed(wanted) > max(first, 1) }); named >= 0 {
		return named, true
	}
	if first > 0 && !rows[0].lone() {
		return 0, true
	}
	width := usualWidth(rows)
	if ragged {
		width = greatestWidth(rows)
	}
	// The header is the first row that could be one.
	at := max(slices.IndexFunc(rows, func(row sampleRow) bool { return row.fits(rows, width) && (width == 1 || !row.lone()) }), 0)
	if rows[at].countNamed(wanted) > 0 {
		return at, true
	}
	if first > 0 {
		return 0, true
	}
	if below, found := headerBelowPreamble(rows, at, width); found {
		padded := greatestFilled(rows[:below]) < width
		return below, rows[below].countNamed(wanted) > 0 || padded && setOff(rows[below:])
	}
	if below, found := headerBelowSummary(rows, at); found {
		return below, rows[below].countNamed(wanted) > 0
	}
	return judgeTitle(rows, at, width)
}

// headerBelowSummary looks for a header below rows that could be a table of their own, such as "Owner,Ann".
// It is all words, and either opens a wider table after a blank line, or is the last row before several columns of values begin.
func headerBelowSummary(rows []sampleRow, at int) (below int, found bool) {
	const several = 2
	valuesAbove := false
	for below = at + 1; below+1 < len(rows); below++ {
		valuesAbove = valuesAbove || rows[below-1].countValues() >= several
		opensWider := setOff(rows[below:]) && rows[below].filled() > greatestWidth(rows[:below])
		valuesBegin := !valuesAbove && rows[below+1].countValues() >= several && !slices.ContainsFunc(rows[below].cells, isGap)
		if (opensWider || valuesBegin) && wordsOverValues(rows[below:]) && !slices.Equal(rows[below].cells, rows[at].cells) {
			return below, true
		}
	}
	return 0, false
}

// headerBelowPreamble looks for a header below rows that are as wide as the table, such as "Account,123,".
// Those are padded with empty cells, or have a blank line below them.
func headerBelowPreamble(rows []sampleRow, at, width int) (below int, found bool) {
	for below = at + 1; below < len(rows) && width > 1; below++ {
		row := rows[below]
		if row.filled() == width && (setOff(rows[below:]) || greatestFilled(rows[at:below]) < width) {
			return below, wordsOverValues(rows[below:])
		}
	}
	return 0, false
}

func greatestFilled(rows []sampleRow) (filled int) {
	for _, row := range rows {
		filled = max(filled, row.filled())
	}
	return filled
}

// judgeTitle weighs the rows above the first that has the table's width.
func judgeTitle(rows []sampleRow, at, width int) (titles int, proven bool) {
	above := rows[:at]
	// Such a row may head rows that stop short, or rows with one column more.
	couldBeHeader := slices.ContainsFunc(above, func(row sampleRow) bool { return !row.lone() && row.filled() >= width-1 && row.allWords() })
	switch {
	case at == 0:
		return 0, true
	case !rows[at].allWords() && (couldBeHeader || len(above[0].cells) == width):
		return 0, true // Only the first row could be a header, and its faults have errors of their own.
	}
	return at, setOff(rows[at:]) || !couldBeHeader && wordsOverValues(rows[at:])
}

func askAboutTitle(first, header sampleRow, lines int) error {
	ragged := option.Messagef("")
	if len(first.cells) > len(header.cells) {
		ragged = option.Messagef(" and %v", raggedOption)
	}
	return askf("the header may be this row, with %s, or the row with %d below a title; if it is this row set %v%v, and if it is the other set %v",
		english.Plural(first.filled(), "field", ""), header.filled(), headerOption, ragged, skipOption.To(lines))
}

// opensWithComment reports whether the first row starts with # and is not plainly the header or data.
func (r *reading) opensWithComment(head []byte, all []sampleRow, format Format) bool {
	if format.Comment != "" || format.Header || format.AnyWidth || head[all[0].start] != '#' {
		return false
	}
	text := head[all[0].start:]
	prose := bytes.HasPrefix(text, []byte("# ")) || bytes.HasPrefix(text, []byte("##"))
	switch {
	case r.Titles > 0 || !all[0].fits(all, usualWidth(all)) && !format.Ragged:
		return true
	case r.named > 0 || all[0].cells[0] == "#" && !all[0].lone():
		return false
	case format.NoHeader:
		return prose
	}
	return prose || len(all) > 1 && head[all[1].start] == '#' || wordsOverValues(all[1:])
}

var errOpensWithComment = askf("the file opens with a line that starts with #; if such lines are comments set %v, to pass over the first few set %v, and otherwise set %v",
	commentOption.To("#"), skipOption, commentOption.To(None))

var errHeaderLooksLikeData = askf("the first row looks like data, not like a header; say which it is with %v or %v, or pass over a title with %v",
	noHeaderOption, headerOption, skipOption)

// headerLooksLikeData reports a header that no wanted name vouches for, and in which a cell is like
// the values below it. With no row below it, a number or a date is enough.
func (r *reading) headerLooksLikeData(format Format) bool {
	if r.named > 0 {
		return false
	}
	isGap := func(cell string) bool { return isGap(cell) || format.IsNull([]byte(cell)) }
	if slices.ContainsFunc(r.Names, func(name string) bool { return name == `\N` || name == "NULL" || len(r.rows) == 1 && isValue(name) }) {
		return true
	}
	for i, name := range r.Names {
		number := isNumber(name)
		// A header often leaves its first column unnamed, and may leave others so.
		gap := isGap(name) && (name != "" || i > 0 && !wordsOverValues(r.rows))
		for _, below := range r.rows[1:] {
			if i >= len(below.cells) {
				continue
			}
			if cell := below.cells[i]; number && (isGap(cell) || isNumber(cell)) || gap && (isValue(cell) || name != "" && name == cell) || likeStamps(name, cell) {
				return true
			}
		}
	}
	return false
}
