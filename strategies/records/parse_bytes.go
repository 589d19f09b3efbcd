// parse=bytes: bytes.IndexByte finds the line end and then each delimiter, up to
// the last wanted field. Nothing is copied, but every field costs a call.

package records

import "bytes"

func newBytesParser(w *worker) func() {
	p := newRowwise(w)
	delimiter := []byte{w.reader.Delimiter}
	split := func(data []byte) {
		line := data[:bytes.IndexByte(data, '\n')+1]
		if bytes.IndexByte(line, '"') >= 0 {
			p.careful(data)
			return
		}
		starts, at := p.cut.starts[:0], 0
		starts = append(starts, 0)
		for len(starts) <= p.keep {
			i := bytes.IndexByte(line[at:], delimiter[0])
			if i < 0 {
				break
			}
			at += i + 1
			starts = append(starts, uint32(at))
		}
		fields := len(starts) + bytes.Count(line[at:], delimiter)
		p.cut = cut{starts: append(starts, uint32(len(line))), fields: fields, length: len(line)}
	}
	return func() { p.parse(window, split) }
}
