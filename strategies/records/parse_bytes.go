// parse=bytes: bytes.IndexByte finds the line end and then each delimiter, up to
// the last wanted field. Nothing is copied, but every field costs a call.

package records

import "bytes"

func splitWithIndexByte(line []byte, delimiter byte, wanted int, starts []uint32) (_ []uint32, fields int) {
	at, found := 0, 0
	for ; found < wanted; found++ {
		i := bytes.IndexByte(line[at:], delimiter)
		if i < 0 {
			break
		}
		at += i + 1
		starts = append(starts, uint32(at))
	}
	return starts, 1 + found + bytes.Count(line[at:], []byte{delimiter})
}

// A Splitter finds the fields of a line that holds no quote. It appends to starts the offset after each of
// the first wanted delimiters, or after all, and returns the number of fields. Workers call it at the same time.
type Splitter func(line []byte, delimiter byte, wanted int, starts []uint32) (_ []uint32, fields int)

// LineParser makes a value of the [Parse] axis. Rows that hold a quote are left to the careful parser.
func LineParser(split Splitter) Parser {
	return Parser{start: func(w *worker) func() {
		p := w.careful
		splitLine := func(data []byte) {
			line := data[:bytes.IndexByte(data, '\n')+1]
			if bytes.IndexByte(line, '"') >= 0 {
				p.splitCarefully(data)
				return
			}
			starts, fields := split(line, w.reader.Delimiter, p.keep, append(p.cut.starts[:0], 0))
			p.cut = cut{starts: append(starts, uint32(len(line))), fields: fields, length: len(line)}
		}
		return func() { p.parse(window, splitLine) }
	}}
}
