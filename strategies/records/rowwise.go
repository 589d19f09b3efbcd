package records

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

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
	record  Record
}

func newRowwise(w *worker) *rowwise {
	p := &rowwise{worker: w, keep: slices.Max(w.columns) + 1}
	for i := range w.columns {
		p.indexes = append(p.indexes, 2+2*i)
	}
	return p
}

func (p *rowwise) careful(data []byte) { p.cut.careful(data, p.reader.Delimiter, p.keep) }

// parse makes a batch of about size bytes. Split sets p.cut for the first record of its argument.
func (p *rowwise) parse(size int, split func(data []byte)) {
	data, c, bounds := p.rest, &p.cut, p.bounds[:0]
	at, counted, line := 0, 0, p.line
	for ; at < min(size, len(data)); at += c.length {
		split(data[at:])
		if c.length == 0 {
			// Framing found this record whole, so the mapped file has changed since.
			c.length, c.fields = len(data)-at, 0
		}
		if c.fields != p.reader.Fields || c.spoiled > 0 {
			line, counted = line+int64(countLines(data[counted:at])), at
			p.passOver(data[at:at+c.length], line)
			continue
		}
		base := uint32(at)
		bounds = append(bounds, base, base+uint32(c.length))
		for _, column := range p.columns {
			bounds = append(bounds, base+c.starts[column], base+c.starts[column+1])
		}
	}
	p.bounds = bounds

	b := &p.batch
	b.start = 0
	b.data, b.firstLine, b.bounds, b.stride, b.rowEnd = data, p.line, bounds, 2+2*len(p.columns), 1
	p.rest, p.line = data[at:], line+int64(countLines(data[counted:at]))
	b.Len = len(bounds) / b.stride
	b.consecutive = p.line-b.firstLine == int64(b.Len)
	if b.Len > 0 {
		b.fill(p.indexes, vector.TraitsOf(data[:at]))
	}
}

// passOver accounts for a record that no batch can hold.
func (p *rowwise) passOver(text []byte, line int64) {
	if p.cut.spoiled > 0 {
		p.reject(line, p.cut.spoiled-1, ErrAfterQuote)
	} else if n, _ := p.record.Split(text, p.reader.Delimiter); n > 0 && p.record.Blank() {
		p.summary.Blank++
	} else {
		p.reject(line, -1, fmt.Errorf("the row has %s where the first has %d, with %q between them; check its quotes, --delimiter and --skip",
			english.Plural(p.cut.fields, "field", ""), p.reader.Fields, p.reader.Delimiter))
	}
}
