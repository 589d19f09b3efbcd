package records

import (
	"bytes"
	"encoding/json"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The functions here take text that ends in a line feed, and never look past the next one.

func skipSpace(text []byte, at int) int {
	for text[at] <= ' ' && (text[at] == ' ' || text[at] == '\t' || text[at] == '\r') {
		at++
	}
	return at
}

// plainEnd returns the offset of the next quote, backslash or line feed.
func plainEnd(text []byte, at int) int {
	for ; ; at += 8 {
		word := wordAt(text, at)
		if found := firstInWord(word, '"') | firstInWord(word, '\\') | firstInWord(word, '\n'); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
}

// stringEnd returns the offset of the quote that closes the string which is open at an offset, or -1.
func stringEnd(text []byte, at int) int {
	for at = plainEnd(text, at); text[at] != '"'; at = plainEnd(text, at+2) {
		if text[at] == '\n' || text[at+1] == '\n' {
			return -1
		}
	}
	return at
}

// valueEnd returns the offset after a value other than a string, or -1 if it is not well formed.
func valueEnd(text []byte, from int) int {
	to := from
	for text[to]-'0' <= 9 {
		to++
	}
	if c := text[to]; to > from && (c == ',' || c == '}') {
		return to
	}
	for depth := 0; depth > 0 || strings.IndexByte(",]} \t\r", text[to]) < 0; to++ {
		switch text[to] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			if to = stringEnd(text, to+1); to < 0 {
				return -1
			}
		case '\n':
			return -1
		}
	}
	if !json.Valid(text[from:to]) {
		return -1
	}
	return to
}

var jsonEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescapedJSON appends the inside of a string. Half of a surrogate pair becomes U+FFFD, as in encoding/json.
func appendUnescapedJSON(dst, inside []byte) (_ []byte, ok bool) {
	for {
		i := bytes.IndexByte(inside, '\\')
		if i < 0 || i == len(inside)-1 {
			return append(dst, inside...), i < 0
		}
		dst, inside = append(dst, inside[:i]...), inside[i:]
		if c := jsonEscapes[inside[1]]; c != 0 {
			dst, inside = append(dst, c), inside[2:]
			continue
		}
		r, rest, ok := cutCodeUnit(inside)
		if !ok {
			return dst, false
		}
		if inside = rest; utf16.IsSurrogate(r) {
			low, rest, _ := cutCodeUnit(inside)
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				inside = rest
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
}

func cutCodeUnit(text []byte) (unit rune, rest []byte, ok bool) {
	const length = len(`\u0000`)
	if len(text) < length || string(text[:2]) != `\u` {
		return 0, text, false
	}
	n, err := strconv.ParseUint(string(text[2:length]), 16, 16)
	return rune(n), text[length:], err == nil
}
