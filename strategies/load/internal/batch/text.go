package batch

import (
	"bytes"
	"io"
	"slices"
)

// special lists the bytes that the text format escapes. Escaping just these gives
// a stream that COPY and LOAD DATA read alike, and that can never hold COPY's end marker.
const special = "\\\t\n\r"

// TextReader returns the rows in the text format of COPY and LOAD DATA. It
// encodes as it is read, so the server starts on the first rows at once.
func (r *Rows) TextReader() io.Reader {
	text := r.Text()
	plain := !slices.ContainsFunc([]byte(special), func(c byte) bool { return bytes.IndexByte(text, c) >= 0 })
	return &textReader{rows: r, plain: plain}
}

type textReader struct {
	rows *Rows
	// plain says that no value needs escaping.
	plain bool
	// The next value to encode is in this column. Of its text, done bytes are encoded already.
	value, column, done int

	buffer, ready []byte
}

func (t *textReader) Read(p []byte) (int, error) {
	if len(t.ready) == 0 {
		if t.value == t.rows.Values() {
			return 0, io.EOF
		}
		t.buffer = t.encode(t.buffer[:0], len(p))
		t.ready = t.buffer
	}
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	return n, nil
}

// encode appends values until out holds about size bytes, stopping within a value if need be.
func (t *textReader) encode(out []byte, size int) []byte {
	for values := t.rows.Values(); t.value < values; t.value++ {
		text, present := t.rows.Value(t.value)
		text = text[t.done:]
		room := size - len(out) - len(`\N`+"\n")
		if len(text) > room && len(out) > 0 {
			return out
		}
		if room = max(room, 1); len(text) > room {
			t.done += room
			return t.appendText(out, text[:room])
		}
		if out, t.done = t.appendText(out, text), 0; !present {
			out = append(out, `\N`...)
		}
		if t.column++; t.column < t.rows.Width {
			out = append(out, '\t')
		} else {
			out, t.column = append(out, '\n'), 0
		}
	}
	return out
}

func (t *textReader) appendText(out, text []byte) []byte {
	if t.plain {
		return append(out, text...)
	}
	start := 0
	for i, c := range text {
		if letter := escapes[c]; letter != 0 {
			out = append(append(out, text[start:i]...), '\\', letter)
			start = i + 1
		}
	}
	return append(out, text[start:]...)
}

var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}
