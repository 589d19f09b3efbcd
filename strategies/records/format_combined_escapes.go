package records

import (
	"strconv"
	"unicode"
	"unicode/utf8"
)

var logEscapes = [256]byte{'"': '"', '\\': '\\', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescapedLog undoes Apache's \" and nginx's \x22. Clients send any bytes they like, so those
// that are not UTF-8, and control characters other than tabs and line ends, stay as they were logged.
func appendUnescapedLog(dst, logged []byte) []byte {
	for len(logged) > 0 {
		if len(logged) > 1 && logged[0] == '\\' && logEscapes[logged[1]] != 0 {
			dst, logged = append(dst, logEscapes[logged[1]]), logged[2:]
		} else if r, length := hexRune(logged); length > 0 {
			dst, logged = utf8.AppendRune(dst, r), logged[length:]
		} else {
			dst, logged = append(dst, logged[0]), logged[1:]
		}
	}
	return dst
}

// hexRune reads a character that is written as \xC3\xA9. The length is zero if there is none to decode.
func hexRune(logged []byte) (r rune, length int) {
	const escape = len(`\x00`)
	encoded := make([]byte, 0, utf8.UTFMax)
	for ; len(logged) >= escape && string(logged[:2]) == `\x` && !utf8.FullRune(encoded); logged = logged[escape:] {
		c, err := strconv.ParseUint(string(logged[2:escape]), 16, 8)
		if err != nil {
			break
		}
		encoded = append(encoded, byte(c))
	}
	r, size := utf8.DecodeRune(encoded)
	if r == utf8.RuneError && size <= 1 || unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' {
		return 0, 0
	}
	return r, size * escape
}
