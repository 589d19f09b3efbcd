// parse=csv: encoding/csv splits the fields. It is what most programs start
// with, and it copies every field of every row into a new string.

package records

import (
	"bufio"
	"bytes"
	"encoding/csv"
)

type csvParser struct {
	*rowwise
	text     bytes.Reader
	buffered *bufio.Reader
	csv      *csv.Reader // nil when it must start afresh
}

func newCSVParser(w *worker) func() {
	p := &csvParser{rowwise: w.careful, buffered: bufio.NewReader(nil)}
	return func() {
		p.csv = nil
		p.parse(4*window, p.split)
	}
}

func (p *csvParser) split(data []byte) {
	// The package passes over an empty line unasked, but it is a row of a one-column file.
	if data[0] == '\n' || bytes.HasPrefix(data, crlf) {
		p.splitCarefully(data)
		return
	}
	if p.csv == nil {
		p.text.Reset(data)
		p.buffered.Reset(&p.text)
		p.csv = csv.NewReader(p.buffered)
		p.csv.Comma, p.csv.FieldsPerRecord, p.csv.ReuseRecord = rune(p.reader.Delimiter), -1, true
	}
	fields, err := p.csv.Read()
	if err != nil {
		// It refuses a quote inside an unquoted field, and its lazy mode lets worse things through.
		p.csv = nil
		p.splitCarefully(data)
		return
	}
	c := &p.cut
	*c = cut{starts: c.starts[:0], fields: len(fields), length: len(data) - p.text.Len() - p.buffered.Buffered()}
	line, _ := p.csv.FieldPos(0)
	lineStart := 0
	for i := range min(len(fields), p.keep+1) {
		fieldLine, column := p.csv.FieldPos(i)
		for ; line < fieldLine; line++ {
			lineStart += bytes.IndexByte(data[lineStart:], '\n') + 1
		}
		c.starts = append(c.starts, uint32(lineStart+column-1))
	}
	c.starts = append(c.starts, uint32(c.length))
}
