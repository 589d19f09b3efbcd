package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// maxExponentDigits keeps exponents far from overflow.
const maxExponentDigits = 15

// decimal is an exact number: sign × 0.digits × 10^exponent, with no zero at either end of digits.
type decimal struct {
	sign     int
	digits   []byte
	exponent int64
	written  amount
}

// parse reads a number, and keeps its digits in the array of scratch.
func (n Notation) parse(text, scratch []byte) (d decimal, ok bool) {
	d.written = readAmount(text)
	if d.sign, text = 1, d.written.digits; d.written.negative {
		d.sign = -1
	}
	digits, text := n.cutWhole(scratch[:0], text)
	d.exponent = int64(len(digits))
	if len(text) > 0 && text[0] == n.Point {
		digits, text = cutDigits(digits, text[1:])
	}
	if len(text) > 0 && text[0]|0x20 == 'e' {
		sign, power := cutSign(text[1:])
		shift, err := strconv.ParseUint(string(power), 10, 64)
		if err != nil || shift >= uint64(math.Pow10(maxExponentDigits)) {
			return d, false
		}
		d.exponent, text = d.exponent+int64(sign)*int64(shift), nil
	}
	significant := bytes.TrimLeft(digits, "0")
	d.exponent -= int64(len(digits) - len(significant))
	if d.digits = bytes.TrimRight(significant, "0"); len(d.digits) == 0 {
		d.sign, d.exponent = 0, 0
	}
	return d, len(digits) > 0 && len(text) == 0
}

func cutSign(text []byte) (sign int, rest []byte) {
	switch r, size := utf8.DecodeRune(text); r {
	case '-', '−':
		return -1, text[size:]
	case '+':
		return 1, text[size:]
	}
	return 1, text
}

func cutDigits(dst, text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return append(dst, text[:n]...), text[n:]
}

// cutWhole reads the part before the point, which may be grouped in threes.
func (n Notation) cutWhole(dst, text []byte) (digits, rest []byte) {
	digits, rest = cutDigits(dst, text)
	mark, size := utf8.DecodeRune(rest)
	groups := mark == rune(n.Group) && mark != 0 || mark == ' ' || mark == '\u00a0' || mark == '\u202f' || mark == '\'' || mark == '’'
	if !groups || len(digits) == 0 || len(digits) > 3 || digits[0] == '0' {
		return digits, rest
	}
	for separator := rest[:size]; bytes.HasPrefix(rest, separator); {
		longer, after := cutDigits(digits, rest[size:])
		if len(longer) != len(digits)+3 {
			break
		}
		digits, rest = longer, after
	}
	return digits, rest
}

// scientific reads a number as programs print a float64. It refuses the rest, which may still be numbers.
func (n Notation) scientific(text []byte) (_ Scientific, ok bool) {
	s, ok := vector.ReadScientific(text, n.Point)
	return s, ok && !n.Wary
}

// float returns the float64 nearest to a number, which may be infinite. It is NaN for an empty text, and after an error.
func (n Notation) float(text []byte) (float64, error) {
	if value := vector.PlainDecimal(text, n.Point); len(text) == 0 || !math.IsNaN(value) && !n.Wary {
		return value, nil
	}
	if s, ok := n.scientific(text); ok {
		if value, ok := s.Float(); ok {
			return value, nil
		}
	}
	var digits, spelled [48]byte
	d, err := n.read(text, digits[:])
	if err != nil {
		return math.NaN(), err
	}
	plain := append(append(append(spelled[:0], "0."...), d.digits...), 'e')
	value, _ := strconv.ParseFloat(string(strconv.AppendInt(plain, d.exponent, 10)), 64) // Out of range gives infinity.
	return math.Copysign(value, float64(d.sign)), nil
}

// AppendSortKey appends bytes that compare as the number does with those of any notation. No key is a prefix of another.
func (n Notation) AppendSortKey(dst, text []byte) []byte {
	var scratch [48]byte
	d, _ := n.parse(text, scratch[:])
	dst = append(dst, byte(1+d.sign))
	size := len(dst)
	dst = append(append(binary.BigEndian.AppendUint64(dst, uint64(d.exponent)+1<<63), d.digits...), 0)
	for i := size; d.sign < 0 && i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}

// Compare compares two numbers exactly, whatever their length.
func (n Notation) Compare(a, b []byte) int {
	if bytes.Equal(a, b) {
		return 0
	}
	var scratch [2][48]byte
	x, _ := n.parse(a, scratch[0][:])
	y, _ := n.parse(b, scratch[1][:])
	return cmp.Or(cmp.Compare(x.sign, y.sign), x.sign*cmp.Or(cmp.Compare(x.exponent, y.exponent), bytes.Compare(x.digits, y.digits)))
}

// Faithful reports that a number's float64 stands for it alone: two faithful
// numbers with equal floats are equal, and need no [Notation.Compare].
func Faithful(text []byte, value float64) bool {
	size := math.Abs(value)
	return len(text) <= vector.ExactDigits && (size > 1e-300 && size < 1e300 || !bytes.ContainsAny(text, "eE"))
}

func (n Notation) reads(text []byte) bool {
	_, ok := n.parse(text, nil)
	return ok
}

func isNumber(text string) bool {
	return strings.ContainsAny(text, "0123456789") && (pointNotation.reads([]byte(text)) || commaNotation.reads([]byte(text)))
}
