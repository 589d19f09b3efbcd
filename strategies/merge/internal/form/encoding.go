package form

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// ErrEncodings marks a mix of UTF-8 with text that is not.
var ErrEncodings = errors.New("the encodings differ")

const byteOrderMark = "\ufeff"

// A textKind says what one file's text has been so far. ASCII goes with any encoding.
// A file is UTF-8 only if all of it is, since a few characters of GBK may happen to look like that.
type textKind struct {
	beyondASCII bool
	// invalidLine is the first line that is not UTF-8, or zero.
	invalidLine int64
}

// observe returns the offset of the file's first invalid byte if that lies in text, for the caller to set invalidLine. Else it returns -1.
func (k *textKind) observe(text []byte) (invalid int) {
	if k.invalidLine > 0 {
		return -1
	}
	at := asciiLength(text)
	if k.beyondASCII = k.beyondASCII || at < len(text); utf8.Valid(text[at:]) {
		return -1
	}
	for {
		c, size := utf8.DecodeRune(text[at:])
		if c == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

func kindOfHeader(header string, line int) (k textKind) {
	if k.observe([]byte(header)) >= 0 {
		k.invalidLine = int64(line)
	}
	return k
}

func (k *textKind) add(later textKind) {
	k.beyondASCII, k.invalidLine = k.beyondASCII || later.beyondASCII, cmp.Or(k.invalidLine, later.invalidLine)
}

func word(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }

func asciiLength(text []byte) int {
	const highBits = 0x8080808080808080
	rest := text
	for ; len(rest) > 64; rest = rest[64:] {
		w := rest[:64]
		if (word(w)|word(w[8:])|word(w[16:])|word(w[24:])|word(w[32:])|word(w[40:])|word(w[48:])|word(w[56:]))&highBits != 0 {
			break
		}
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// encodings holds the first input that is Unicode, and the first that is not. Either may be nil.
type encodings struct{ unicode, other *sample }

type sample struct {
	input int
	line  int64
}

func (e *encodings) note(input int, k textKind) {
	switch {
	case k.invalidLine > 0 && e.other == nil:
		e.other = &sample{input, k.invalidLine}
	case k.invalidLine == 0 && k.beyondASCII && e.unicode == nil:
		e.unicode = &sample{input: input}
	}
}

// CheckEncodings fails if the files that r has sent do not go with those before them.
// The readers of a form call it one at a time, in the order of their files.
func (r *Reader) CheckEncodings() error {
	f := r.form
	f.seen = encodings{cmp.Or(f.seen.unicode, r.seen.unicode), cmp.Or(f.seen.other, r.seen.other)}
	if f.seen.unicode == nil || f.seen.other == nil {
		return nil
	}
	return &blocks.LineError{Input: f.inputs.At(f.seen.other.input).Name, Line: f.seen.other.line, Err: option.Errorf(
		"%w: this text is not UTF-8, but %s is Unicode; convert the files to one encoding, or use %v to name that of all the files with no byte order mark",
		ErrEncodings, f.inputs.At(f.seen.unicode.input).Name, option.Name("Encoding"))}
}

// utf16Of returns the UTF-16 that a byte order mark at the start of head stands for, or nil.
func utf16Of(head []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// encode turns text into the output's encoding.
func (f *Form) encode(text []byte) ([]byte, error) {
	if f.utf16 == nil {
		return text, nil
	}
	return f.utf16.NewEncoder().Bytes(text)
}
