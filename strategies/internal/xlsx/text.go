package xlsx

import (
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// Clip returns as much of text, which is valid UTF-8, as a cell holds.
func Clip(text []byte) []byte {
	if len(text) <= MaxText {
		return text
	}
	for at, units := 0, 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if units += utf16.RuneLen(r); units > MaxText {
			return text[:at]
		}
		at += size
	}
	return text
}

// NeedsCode reports whether the first character of text must be written as _xHHHH_: XML cannot
// carry it, or it is the underscore of something that would be read as such a code.
func NeedsCode(text []byte) bool {
	if text[0] != '_' {
		return isForbidden(text)
	}
	// The code of a forbidden character begins with an underscore too.
	return len(text) >= 7 && text[1] == 'x' && isHex(text[2]) && isHex(text[3]) && isHex(text[4]) && isHex(text[5]) &&
		(text[6] == '_' || isForbidden(text[6:]))
}

func isForbidden(text []byte) bool {
	r, _ := utf8.DecodeRune(text)
	return r < ' ' && r != '\t' && r != '\n' || r == 0xFFFE || r == 0xFFFF
}

func isHex(b byte) bool { return b-'0' <= 9 || b|0x20-'a' <= 'f'-'a' }

// maxEscapedByte is the most that one byte of text grows to.
const maxEscapedByte = len("_x0000_")

// isPlain reports whether text surely needs no escaping. It tests eight bytes at a time, for
// controls, '&', '<', '>', '_' and the 0xEF that begins U+FFFE and U+FFFF.
func isPlain(text []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var found uint64
	for ; len(text) > 0; text = text[min(8, len(text)):] {
		if cap(text) < 8 {
			return false
		}
		// Bytes past the end become DEL, which is plain.
		past := ^uint64(0) << (8 * uint(len(text)))
		word := binary.LittleEndian.Uint64(text[:8])&^past | 0x7F*ones&past
		// Subtracting n from an ASCII byte sets its high bit if it is below n. '<' is '>' but for one bit.
		ascii := (word - ' '*ones) | ((word ^ '&'*ones) - ones) | (((word | 2*ones) ^ '>'*ones) - ones) | ((word ^ '_'*ones) - ones)
		found |= ascii&^word | ((word^0xEF*ones)-ones)&word
	}
	return found&highs == 0
}

func appendEscaped(dst, text []byte) []byte {
	if isPlain(text) {
		return append(dst, text...)
	}
	copied := 0
	for at, b := range text {
		if b > '>' && b != '_' && b != 0xEF || b >= ' ' && b < '<' && b != '&' {
			continue
		}
		dst = append(dst, text[copied:at]...)
		copied = at + 1
		switch {
		case b == '&':
			dst = append(dst, "&amp;"...)
		case b == '<':
			dst = append(dst, "&lt;"...)
		case b == '>':
			dst = append(dst, "&gt;"...)
		case NeedsCode(text[at:]):
			r, size := utf8.DecodeRune(text[at:])
			dst = fmt.Appendf(dst, "_x%04X_", r)
			copied = at + size
		default:
			copied = at
		}
	}
	return append(dst, text[copied:]...)
}

// hasOuterSpace reports whether a reader would trim text unless told not to.
func hasOuterSpace(text []byte) bool {
	return len(text) > 0 && (text[0] <= ' ' || text[len(text)-1] <= ' ')
}
