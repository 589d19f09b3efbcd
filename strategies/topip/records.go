package topip

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A csvReader fills a lineReader's batches from CSV, where a record may span lines and have any width.
type csvReader struct {
	*lineReader
	kernels vector.Kernels
	masks   [batchText / vector.Width]vector.Masks
	// bounds holds the start of every field, and firsts the index there of each record's first.
	bounds, firsts []uint32
	cells          []byte
	record         records.Record

	// line is that of data[numbered], in the data at hand.
	line     int64
	numbered int
}

// fill is [lineReader.fillFromLines] for records.
func (r *csvReader) fill(data []byte, firstLine int64) (length int, lines int64) {
	r.line, r.numbered = firstLine, 0
	if rows := r.findFields(data[:min(len(data), batchText)]); rows > 0 {
		length = r.addRows(data, rows)
	} else { // The first record is very long, or has a stray quote.
		for length < min(len(data), batchText) {
			length += r.addRecord(data, length)
		}
	}
	return length, r.lineAt(data, length) - firstLine
}

// findFields sets bounds and firsts for the plain records that text starts with, and returns their number.
func (r *csvReader) findFields(text []byte) (rows int) {
	masks := r.kernels.Classify(text, r.delimiter, r.masks[:]).Masks
	bounds, firsts := room(&r.bounds, len(text)+2), room(&r.firsts, len(text)+2)
	n := uint32(0)
	for i, m := range masks {
		for separators := m.Separators; separators != 0; separators &= separators - 1 {
			bit := bits.TrailingZeros64(separators) & 63
			n++
			bounds[n], firsts[rows+1] = uint32(i*vector.Width+bit+1), n
			rows += int(m.LineEnds >> bit & 1)
		}
	}
	return rows
}

// addRows copies the wanted fields into a list, for the parser to read in one go. It returns the length of the rows.
func (r *csvReader) addRows(data []byte, rows int) (length int) {
	bounds, firsts := r.bounds, r.firsts[:rows+1]
	field := func(row int) []byte {
		i := firsts[row] + uint32(r.field)
		if i > firsts[row+1] {
			return data[:0]
		}
		text := data[bounds[i-1] : bounds[i]-1]
		if n := len(text); n > 0 && text[n-1] == '\r' {
			text = text[:n-1]
		}
		if n := len(text); n > 1 && text[0] == '"' && text[n-1] == '"' {
			text = text[1 : n-1]
		}
		return text
	}
	cells, starts := room(&r.cells, rows*address.CellSize+address.Padding), room(&r.starts, rows)
	for row := range starts {
		starts[row] = uint32(row * address.CellSize)
		address.PutCell(cells[row*address.CellSize:], field(row))
	}
	for _, row := range r.addQuads(cells[:rows*address.CellSize], starts) {
		if !r.add(field(int(row))) {
			r.addRecord(data, int(bounds[firsts[row]]))
		}
	}
	return int(bounds[firsts[rows]])
}

// addRecord takes the record at an offset, whatever its form, and returns its length.
func (r *csvReader) addRecord(data []byte, at int) (length int) {
	field, length := r.record.Field(data[at:], r.delimiter, r.field-1)
	if length == 0 {
		return len(data) - at // Framing found it whole, so the mapped file has changed since.
	}
	if record := data[at : at+length]; !r.add(bytes.TrimSpace(field)) && !r.isEmptyRow(record) {
		r.lines.skip(record, r.lineAt(data, at))
	}
	return length
}

// lineAt returns the line of an offset. Offsets must come in order.
func (r *csvReader) lineAt(data []byte, at int) int64 {
	r.line, r.numbered = r.line+int64(bytes.Count(data[r.numbered:at], []byte{'\n'})), at
	return r.line
}

// isEmptyRow reports a record of empty cells, which is how a spreadsheet saves a blank line.
func (r *csvReader) isEmptyRow(record []byte) bool {
	return !slices.ContainsFunc(record, func(c byte) bool { return c > ' ' && c != r.delimiter && c != '"' })
}
