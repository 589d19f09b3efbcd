package topip

import (
	"bytes"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// batchText is how much text makes a batch: little enough to stay in the first-level cache between steps.
const batchText = 16 << 10

// A lineReader is one worker's means of turning blocks into batches.
type lineReader struct {
	parser    address.Parser
	field     int
	delimiter byte
	lines     census

	batch                  batch
	starts, fields, others []uint32
	record                 records.Record
}

func newLineReader(j *job) *lineReader {
	room := func() []uint32 { return make([]uint32, 2+batchText+2*address.Padding) }
	return &lineReader{
		parser: j.parser, field: j.Field, delimiter: j.Delimiter,
		batch: batch{v4: room()}, starts: room(), fields: room(), others: room(),
	}
}

func (r *lineReader) read(block *blocks.Block, do func(*batch) error) error {
	fill := r.fillFromLines
	if r.delimiter != 0 {
		fill = r.fillFromRecords
	}
	for data, line := block.Data, block.Line; len(data) > 0; {
		r.batch.v4, r.batch.v6 = r.batch.v4[:0], r.batch.v6[:0]
		length, lines := fill(data, line)
		data, line = data[length:], line+lines
		r.lines.counted += int64(len(r.batch.v4) + len(r.batch.v6))
		if err := do(&r.batch); err != nil {
			return err
		}
	}
	return nil
}

// fillFromLines fills the batch from the start of data, and returns how many bytes and lines that took.
// Each step runs over all the lines before the next, so that no line waits for the one before.
func (r *lineReader) fillFromLines(data []byte, firstLine int64) (length int, lines int64) {
	if len(data) > batchText {
		data = data[:batchText+bytes.IndexByte(data[batchText:], '\n')+1]
	}
	n := len(r.parser.LineEnds(data, r.starts[1:]))
	line := func(i int) []byte { return data[r.starts[i]:r.starts[i+1]] }
	fields := r.starts[:n]
	if r.field > 1 {
		fields = r.fields[:n]
		for i := range fields {
			fields[i] = r.starts[i] + uint32(address.FieldStart(line(i), r.field))
		}
	}
	var others []uint32
	r.batch.v4, others = r.parser.Quads(data, fields, r.batch.v4, r.others)
	for _, i := range others {
		if !r.add(address.Field(data[fields[i]:r.starts[i+1]], 1)) {
			r.lines.skip(line(int(i)), firstLine+int64(i))
		}
	}
	return len(data), int64(n)
}

// fillFromRecords is fillFromLines for CSV, where a record may span lines.
func (r *lineReader) fillFromRecords(data []byte, firstLine int64) (length int, lines int64) {
	numbered := 0 // lines counts the line feeds up to here
	numberUpTo := func(at int) int64 {
		lines += int64(bytes.Count(data[numbered:at], []byte{'\n'}))
		numbered = at
		return lines
	}
	for length < min(len(data), batchText) {
		field, size := r.record.Field(data[length:], r.delimiter, r.field-1)
		if record := data[length : length+size]; !r.add(bytes.TrimSpace(field)) && !r.isEmptyRow(record) {
			r.lines.skip(record, firstLine+numberUpTo(length))
		}
		length += size
	}
	return length, numberUpTo(length)
}

// isEmptyRow reports a record of empty cells, which is how a spreadsheet saves a blank line.
func (r *lineReader) isEmptyRow(record []byte) bool {
	return !slices.ContainsFunc(record, func(c byte) bool { return c > ' ' && c != r.delimiter && c != '"' })
}

// add puts a field in the batch, if it is an address.
func (r *lineReader) add(field []byte) bool {
	addr, ok := r.parser.Parse(field)
	switch {
	case !ok:
	case addr.Is4():
		r.batch.v4 = append(r.batch.v4, uint32(addr.Lo))
	default:
		r.batch.v6 = append(r.batch.v6, addr)
	}
	return ok
}
