package records

import (
	"bytes"
	"errors"
)

// maxPlainExponent covers every float64, and keeps 1e999999999 from being spelled out.
const maxPlainExponent = 400

var (
	errNotNumber    = errors.New("is not a number")
	errOtherMark    = errors.New("does not fit the decimal mark that the first rows suggest, which --decimal overrides")
	errDoubtfulMark = errors.New("has a mark that could be decimal or group thousands; name the decimal mark with --decimal . or --decimal ,")
	errExponent     = errors.New("is out of range")
)

// AppendPlain appends a number exactly, as in -1234.50: with a point, and with no
// grouping, exponent or leading zeros. Its errors complete a sentence that starts with the text.
func (n Notation) AppendPlain(dst, text []byte) ([]byte, error) {
	if n.doubts(text) {
		return nil, errDoubtfulMark
	}
	if n.isPlain(text) {
		return append(dst, text...), nil
	}
	var scratch [48]byte
	d, ok := n.parse(text, scratch[:])
	switch {
	case !ok && isNumber(string(text)):
		return nil, errOtherMark
	case !ok:
		return nil, errNotNumber
	case max(d.exponent-int64(len(text)), -d.exponent-int64(len(text))) > maxPlainExponent:
		return nil, errExponent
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
		decimals = len(bytes.TrimSpace(text[point+1:]))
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
