package records

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// Notation is a way of writing numbers.
type Notation struct {
	// Point is the decimal mark. Group is the other one of '.' and ',' if that may group thousands, or else zero.
	Point, Group byte
	// wary says that nothing has settled the mark in a file of semicolons, where 1.234 may be a whole number.
	wary bool
}

var (
	pointNotation = Notation{Point: '.', Group: ','}
	commaNotation = Notation{Point: ',', Group: '.'}
)

// maxExponentDigits keeps exponents far from overflow.
const maxExponentDigits = 15

// decimal is an exact number: sign × 0.digits × 10^exponent, with no zero at either end of digits.
type decimal struct {
	sign     int
	digits   []byte
	exponent int64
}

// parse reads a number, and keeps its digits in the array of scratch.
func (n Notation) parse(text, scratch []byte) (d decimal, ok bool) {
	d.sign, text = cutSign(bytes.TrimFunc(text, unicode.IsSpace))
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

// approximate returns the float64 nearest to a number, which may be infinite, or NaN if text is no number.
func (n Notation) approximate(text []byte) float64 {
	if value := vector.PlainDecimal(text, n.Point); !math.IsNaN(value) {
		return value
	}
	var digits, spelled [48]byte
	d, ok := n.parse(text, digits[:])
	if !ok {
		return math.NaN()
	}
	plain := append(append(append(spelled[:0], "0."...), d.digits...), 'e')
	value, _ := strconv.ParseFloat(string(strconv.AppendInt(plain, d.exponent, 10)), 64) // out of range gives infinity
	return math.Copysign(value, float64(d.sign))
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

// doubts reports a number that a wary notation must not guess at.
func (n Notation) doubts(text []byte) bool {
	return n.wary && bytes.IndexByte(text, '.') >= 0 && n.reads(text) && commaNotation.reads(text)
}

func isNumber(text string) bool {
	return pointNotation.reads([]byte(text)) || commaNotation.reads([]byte(text))
}
