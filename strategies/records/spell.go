package records

import (
	"bytes"
	"errors"
)

// maxPlainExponent covers every float64, and keeps 1e999999999 from being spelled out.
const maxPlainExponent = 400

var errOutOfRange = errors.New("is out of range")

// AppendPlain appends a number exactly, as in -1234.50: with a point, and with no
// unit, grouping, exponent or leading zeros. Its errors complete a sentence that starts with the text.
func (n Notation) AppendPlain(dst, text []byte) ([]byte, error) {
	if n.isPlain(text) && !n.Wary {
		return append(dst, text...), nil
	}
	var scratch [48]byte
	d, err := n.read(text, scratch[:])
	if err != nil {
		return nil, err
	}
	if text = d.written.digits; max(d.exponent, -d.exponent)-int64(len(text)) > maxPlainExponent {
		return nil, errOutOfRange
	}
	if d.sign < 0 {
		dst = append(dst, '-')
	}
	whole := int(d.exponent)
	if whole <= 0 {
		dst = append(dst, '0')
	}
	// Zeros at the end of a fraction say how exact it is, so they stay.
	decimals := len(d.digits) - whole
	if point := bytes.IndexByte(text, n.Point); point >= 0 && !bytes.ContainsAny(text[point:], "eE") {
		decimals = len(text) - point - 1
	}
	for i := min(whole, 0); i < whole+max(decimals, 0); i++ {
		if i == whole {
			dst = append(dst, '.')
		}
		if i >= 0 && i < len(d.digits) {
			dst = append(dst, d.digits[i])
		} else {
			dst = append(dst, '0')
		}
	}
	return dst, nil
}

// isPlain spots the usual number that needs no change: digits that do not start with 0, and perhaps a fraction.
func (n Notation) isPlain(text []byte) bool {
	pointAllowed := n.Point == '.'
	for i, c := range text {
		if c == '.' && pointAllowed && i > 0 && i < len(text)-1 {
			pointAllowed = false
		} else if c-'0' > 9 {
			return false
		}
	}
	return len(text) > 0 && text[0] != '0'
}
