package records

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// doubledCRLF is how a Windows program ends lines if it writes CRLF to a file in text mode.
const doubledCRLF = "\r\r\n"

// oddLineEnd returns the end of the first line of head if that is a carriage return alone,
// as in files from a classic Mac, or [doubledCRLF]. Otherwise it returns "".
func (s Syntax) oddLineEnd(head []byte) string {
	quoted, quotes := false, !s.NoQuotes && !s.isComment(head)
	for i, c := range head {
		// The delimiter is not known yet, but a quote behind a letter or digit opens no field.
		if c == '"' && quotes && (quoted || i == 0 || !isWordByte(head[i-1])) {
			quoted = !quoted
		} else if !quoted && (c == '\r' || c == '\n') {
			switch {
			case !bytes.HasPrefix(bytes.TrimLeft(head[i:], "\r"), crlf[1:]):
				return "\r"
			case bytes.HasPrefix(head[i:], []byte("\r\r")):
				return doubledCRLF
			}
			break
		}
	}
	return ""
}

func isWordByte(c byte) bool { return c-'0' <= 9 || (c|0x20)-'a' < 26 || c >= utf8.RuneSelf }

// indexLoneCR returns the offset of the first carriage return that is followed by more text on its line, or -1.
func indexLoneCR(text []byte) int {
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], '\r')
		if at += i; i < 0 || at+1 == len(text) {
			return -1
		}
		if next := text[at+1]; next != '\n' && next != '\r' {
			return at
		}
	}
}

// hasLoneCR reports whether carriage returns outside quotes would make several lines of a record.
func hasLoneCR(record []byte, s Syntax) bool {
	if indexLoneCR(record) < 0 {
		return false
	}
	record = bytes.TrimRight(record, "\r\n")
	converted, _, _ := transform.Bytes(s.CRToLF(), record) // It has no errors of its own.
	return countLines(converted) > countLines(record)
}

// EndLinesAtCR makes each carriage return that stands alone in a block of lines end a line. Only such a block is copied.
func EndLinesAtCR(b *blocks.Block) {
	if indexLoneCR(b.Data) >= 0 {
		converted, _, _ := transform.Bytes(Syntax{NoQuotes: true}.CRToLF(), b.Data) // It has no errors of its own.
		b.Data, b.Lines = slices.Grow(converted, blocks.Padding), int64(countLines(converted))
	}
}

// CRToLF returns a transformer that turns the carriage returns that end records
// into line feeds, and leaves those that are quoted or escaped.
func (s Syntax) CRToLF() transform.Transformer { return &crToLF{syntax: s} }

// A place is where in a record a byte stands.
type place int

const (
	atRecordStart place = iota
	afterCR
	atFieldStart // or just behind a closing quote, where another one opens again
	inField
	inQuotes
	inComment
)

type crToLF struct {
	syntax Syntax
	// doubled takes a run of carriage returns for one line end.
	doubled bool
	place   place
	escaped bool
}

func (t *crToLF) Reset() { *t = crToLF{syntax: t.syntax, doubled: t.doubled} }

func (t *crToLF) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		c := src[read]
		if t.place == afterCR && c == '\n' {
			t.place = atRecordStart
			continue
		}
		if t.place == afterCR && c == '\r' && t.doubled {
			continue
		}
		if t.step(c); t.place == afterCR {
			c = '\n'
		}
		dst[written] = c
		written++
	}
	return written, read, nil
}

// step moves past one byte.
func (t *crToLF) step(c byte) {
	switch s := &t.syntax; {
	case t.escaped:
		t.escaped = false
	case t.place == inQuotes:
		if t.escaped = s.Escape && c == '\\'; c == '"' {
			t.place = atFieldStart
		}
	case c == '\r':
		t.place = afterCR
	case c == '\n':
		t.place = atRecordStart
	case t.place == inComment || t.place <= afterCR && s.Comment != 0 && c == s.Comment:
		t.place = inComment
	case c == '"' && t.place != inField && !s.NoQuotes:
		t.place = inQuotes
	case c == s.Delimiter:
		t.place = atFieldStart
	default:
		t.place, t.escaped = inField, s.Escape && c == '\\'
	}
}
