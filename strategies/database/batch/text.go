package batch

import (
	"bytes"
	"io"
	"slices"
)

// The text format writes each special byte as a backslash and its letter. Escaping just these
// gives a stream that COPY and LOAD DATA read alike, and that can never hold COPY's end marker.
const (
	special = "\\\t\n\r"
	letters = `\tnr`
)

// TextReader returns the rows in the text format of COPY and LOAD DATA. It
// encodes as it is read, so the server starts on the first rows at once.
func (r *Rows) TextReader() io.Reader {
	start := int(r.ends[0] &^ null)
	t := &textReader{data: r.data[:start+len(r.Text())], ends: r.ends[1:], width: r.Width, at: start}
	for i := range t.specials {
		t.findSpecial(i)
	}
	return t
}

type textReader struct {
	data []byte
	// ends holds the values still to encode. The first is in this column, and is done up to at.
	ends              []uint32
	width, column, at int
	// specials holds where each special byte next occurs in data. Searching for them is far cheaper than looking at each byte.
	specials [len(special)]int

	buffer, ready []byte
}

func (t *textReader) findSpecial(i int) {
	if n := bytes.IndexByte(t.data[t.at:], special[i]); n >= 0 {
		t.specials[i] = t.at + n
	} else {
		t.specials[i] = len(t.data)
	}
}

func (t *textReader) Read(p []byte) (int, error) {
	if len(t.ready) == 0 {
		if len(t.ends) == 0 {
			return 0, io.EOF
		}
		// A value brings at most three bytes that the loops do not count.
		size := max(len(p)-3, 1)
		for t.buffer = t.buffer[:0]; len(t.ends) > 0 && len(t.buffer) < size; {
			t.encode(size)
		}
		t.ready = t.buffer
	}
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	return n, nil
}

// encode goes on until the buffer has size bytes, or through the next special byte.
func (t *textReader) encode(size int) {
	out, data, ends, column, at := t.buffer, t.data, t.ends, t.column, t.at
	plain := slices.Min(t.specials[:])
	for ; len(ends) > 0 && len(out) < size; ends = ends[1:] {
		end, stop := int(ends[0]&^null), min(plain, at+size-len(out))
		if end > stop {
			out, at = append(out, data[at:stop]...), stop
			break
		}
		out, at = append(out, data[at:end]...), end
		if ends[0]&null != 0 {
			out = append(out, `\N`...)
		}
		if column++; column < t.width {
			out = append(out, '\t')
		} else {
			out, column = append(out, '\n'), 0
		}
	}
	t.buffer, t.ends, t.column, t.at = out, ends, column, at
	if len(ends) > 0 && len(out) < size {
		i := slices.Index(t.specials[:], at)
		t.buffer, t.at = append(t.buffer, '\\', letters[i]), at+1
		t.findSpecial(i)
	}
}
