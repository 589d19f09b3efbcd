package records

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// EndsLinesWithCR reports whether the first line of head ends in a carriage
// return alone, as in files from a classic Mac.
func EndsLinesWithCR(head []byte) bool {
	quoted := false
	for i, c := range head {
		// The delimiter is not known yet, but a quote behind a letter or digit opens no field.
		if c == '"' && (quoted || i == 0 || !isWordByte(head[i-1])) {
			quoted = !quoted
		} else if !quoted && (c == '\r' || c == '\n') {
			return !bytes.HasPrefix(bytes.TrimLeft(head[i:], "\r"), crlf[1:])
		}
	}
	return false
}

func isWordByte(c byte) bool { return c-'0' <= 9 || (c|0x20)-'a' < 26 || c >= utf8.RuneSelf }

// CRToLF returns a transformer that turns the carriage returns that end records
// into line feeds, and leaves those inside quotes. A zero delimiter stands for the usual ones.
func CRToLF(delimiter byte) transform.Transformer {
	t := &crToLF{beforeField: usualDelimiters + "\n"}
	if delimiter != 0 {
		t.beforeField = string(delimiter) + "\n"
	}
	return t
}

type crToLF struct {
	beforeField                string
	quoted, midField, followCR bool
}

func (t *crToLF) Reset() { *t = crToLF{beforeField: t.beforeField} }

func (t *crToLF) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		c, followCR := src[read], t.followCR
		t.followCR = c == '\r' && !t.quoted
		switch {
		case followCR && c == '\n':
			continue
		case t.followCR:
			c, t.midField = '\n', false
		case c == '"' && !t.midField:
			t.quoted = !t.quoted
		case !t.quoted:
			t.midField = strings.IndexByte(t.beforeField, c) < 0
		}
		dst[written] = c
		written++
	}
	return written, read, nil
}
