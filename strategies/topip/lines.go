package topip

import (
	"bytes"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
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
	fill                   func(data []byte, firstLine int64) (length int, lines int64)
}

func newLineReader(j *job) *lineReader {
	r := &lineReader{parser: j.parser, field: j.Field, delimiter: j.Delimiter}
	if r.fill = r.fillFromLines; j.Delimiter != 0 {
		r.fill = (&csvReader{lineReader: r, kernels: vector.Best()}).fill
	}
	return r
}

// room gives a buffer the length n. One that has to grow comes back as zeros.
func room[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n, n+n/4)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

func (r *lineReader) read(block *blocks.Block, do func(*batch) error) error {
	for data, line := block.Data, block.Line; len(data) > 0; {
		r.batch.v4, r.batch.v6 = r.batch.v4[:0], r.batch.v6[:0]
		length, lines := r.fill(data, line)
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
	n := len(r.parser.LineEnds(data, room(&r.starts, 2+min(len(data), batchText)+2*address.Padding)[1:]))
	line := func(i int) []byte { return data[r.starts[i]:r.starts[i+1]] }
	fields := r.starts[:n]
	if r.field > 1 {
		fields = room(&r.fields, n)
		for i := range fields {
			fields[i] = r.starts[i] + uint32(address.FieldStart(line(i), r.field))
		}
	}
	for _, i := range r.addQuads(data, fields) {
		if !r.add(address.Field(data[fields[i]:r.starts[i+1]], 1)) {
			r.lines.skip(line(int(i)), firstLine+int64(i))
		}
	}
	return len(data), int64(n)
}

// addQuads starts the batch with the bare IPv4 addresses at starts, and returns the indexes of the other fields.
func (r *lineReader) addQuads(text []byte, starts []uint32) (others []uint32) {
	r.batch.v4, others = r.parser.Quads(text, starts, room(&r.batch.v4, len(starts)), room(&r.others, len(starts)))
	return others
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
