package vector

import (
	"math"
	"math/bits"
)

// ScientificDigits is the most significant digits of a [Scientific]. A float64 needs 17, and NumPy prints 19.
const ScientificDigits = 19

// Scientific is a number as programs print a float64: Coefficient times ten to the power of Exponent.
type Scientific struct {
	Coefficient uint64
	Exponent    int32
	Negative    bool
}

// ReadScientific converts a minus sign, digits, a decimal point and an exponent of up to two digits.
func ReadScientific(text []byte, point byte) (s Scientific, ok bool) {
	n, rest := cutNumeral(text, point)
	significant := n.digits
	for i := 0; significant > ScientificDigits && (text[i] == '0' || text[i] == '-' || text[i] == point); i++ {
		significant -= int(oneIf(text[i] == '0'))
	}
	exponent, ok := readExponent(rest)
	const mostDigits = 100
	ok = ok && n.digits > 0 && n.digits <= mostDigits && significant <= ScientificDigits
	return Scientific{uint64(n.mantissa), int32(exponent - n.fraction), n.sign < 0}, ok
}

func readExponent(text []byte) (exponent int, ok bool) {
	if len(text) < 2 || text[0]|0x20 != 'e' {
		return 0, len(text) == 0
	}
	sign, digits := 1, text[1:]
	switch digits[0] {
	case '-':
		sign, digits = -1, digits[1:]
	case '+':
		digits = digits[1:]
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = exponent*10 + int(c-'0')
	}
	return sign * exponent, len(digits) == 1 || len(digits) == 2
}

// powersOfFive holds all that fit a uint64.
var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// Float returns the nearest float64, if the exponent is from -27 to 0. Ten is five times two, so one
// long division gives more bits than a float64 has, and its remainder tells a tie from a near miss.
func (s Scientific) Float() (_ float64, ok bool) {
	places := -int(s.Exponent)
	if places < 0 || places >= len(powersOfFive) {
		return 0, false
	}
	above, below := bits.LeadingZeros64(s.Coefficient), bits.LeadingZeros64(powersOfFive[places])
	dividend := s.Coefficient << above
	quotient, remainder := bits.Div64(dividend>>2, dividend<<62, powersOfFive[places]<<below)
	const bias = 1023
	powerOfTwo := math.Float64frombits(uint64(oneIf(s.Negative))<<63 | uint64(bias-62-above+below-places)<<52)
	return float64(int64(quotient|uint64(oneIf(remainder != 0)))) * powerOfTwo, true
}
