package records

import (
	"slices"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// rowwise fills batches for the parsers that take one record at a time.
type rowwise struct {
	*worker
	// keep is how many leading fields hold all the wanted ones.
	keep    int
	cut     cut
	bounds  []uint32
	indexes []int
}

func newRowwise(w *worker) *rowwise {
	return &rowwise{worker: w, keep: slices.Max(append([]int{0}, w.columns...)) + 1, indexes: pairIndexes(w.columns)}
}

// pairIndexes is for rows that have two offsets of their own, and then two for each column.
func pairIndexes(columns []int) []int {
	indexes := make([]int, len(columns))
	for i := range indexes {
		indexes[i] = 2 + 2*i
	}
	return indexes
}

func (p *rowwise) splitCarefully(data []byte) { p.cut.careful(data, p.reader.Syntax, p.keep) }

// parse makes a batch of about size bytes. Split sets p.cut for the first record of its argument.
func (p *rowwise) parse(size int, split func(data []byte)) {
	r, data, c := p.reader, p.rest, &p.cut
	p.bounds = p.bounds[:0]
	at, counted, line := 0, 0, p.line
	for ; at < min(size, len(data)); at += c.length {
		split(data[at:])
		if c.length == 0 {
			// Framing found this record whole, so the mapped file has changed since.
			c.length, c.fields, c.spoiled = len(data)-at, 1, 1
		}
		if record := data[at : at+c.length]; c.fields == r.Fields && c.spoiled == 0 || p.acceptsIrregular(record) {
			p.addRow(record, uint32(at))
		} else {
			line, counted = line+int64(countLines(data[counted:at])), at
			p.passOver(record, line)
		}
	}
	stride := 2 + 2*len(p.columns)
	rows, nextLine := len(p.bounds)/stride, line+int64(countLines(data[counted:at]))
	p.batch.fill(rows, parsedRows{
		data: data, offset: p.offset(), firstLine: p.line,
		bounds: p.bounds, stride: stride, rowEnd: 1, consecutive: nextLine-p.line == int64(rows),
	}, p.indexes, vector.TraitsOf(data[:at]))
	p.rest, p.line = data[at:], nextLine
}

// acceptsIrregular reports whether the file's form allows a record that is not just as wide as the header.
func (p *rowwise) acceptsIrregular(record []byte) bool {
	switch r, c := p.reader, &p.cut; {
	case c.fields == 0 || c.spoiled > 0 && !r.Format.AnyWidth:
		return false
	case r.Format.AnyWidth, c.fields < r.Fields && (r.Ragged || c.fields >= r.leastFields()):
		return !p.isBlank(record)
	default:
		return r.SpareField && c.fields == r.Fields+1 && r.endsEmpty(record)
	}
}

// endsEmpty reports whether a record's last field is empty.
func (s Syntax) endsEmpty(record []byte) bool {
	row := trimLineEnd(record)
	n := len(row)
	return n > 0 && row[n-1] == s.Delimiter || n > 2 && !s.NoQuotes && row[n-3] == s.Delimiter && string(row[n-2:]) == `""`
}

func (p *rowwise) isBlank(record []byte) bool {
	if c := record[0]; c-'0' <= 9 || (c|0x20)-'a' < 26 {
		return false
	}
	n, err := p.record.SplitAs(record, p.reader.Syntax)
	return n > 0 && err == nil && p.record.Blank()
}

// addRow adds the offsets of a record that starts at base. A field that it lacks is an empty one at its end.
func (p *rowwise) addRow(record []byte, base uint32) {
	c, next := &p.cut, base+uint32(len(record))
	p.bounds = append(p.bounds, base, next)
	for _, column := range p.columns {
		switch {
		case column == Absent || column >= c.fields:
			p.bounds = append(p.bounds, next-1, next)
		case column == c.fields-1 && c.fields != p.reader.RowFields: // The batch trims the CR only off the usual last column.
			p.bounds = append(p.bounds, base+c.starts[column], base+max(uint32(len(trimLineEnd(record))), c.starts[column])+1)
		default:
			p.bounds = append(p.bounds, base+c.starts[column], base+c.starts[column+1])
		}
	}
}

// passOver accounts for a record that no batch can hold.
func (p *rowwise) passOver(record []byte, line int64) {
	switch c := &p.cut; {
	case c.fields == 0: // a comment
	case p.isBlank(record):
		p.summary.Blank++
	default:
		p.rejectMalformed(line, c.spoiled-1, p.reader.explainMalformed(record, c))
	}
}
