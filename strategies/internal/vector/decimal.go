package vector

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// ExactDigits is the number of decimal digits that a float64 always keeps.
const ExactDigits = 15

// PlainDecimal converts a minus sign, up to [ExactDigits] digits and a decimal
// point, or returns NaN. Both sides of its division are exact, so it rounds correctly.
func PlainDecimal(text []byte, point byte) float64 {
	n := readDigits(text, point)
	if n.digits == 0 || n.digits > ExactDigits {
		return math.NaN()
	}
	return n.float()
}

func decimalsPortable(fields Fields, point byte, values []float64) bool {
	all := true
	for row := range values {
		text := fields.Text(row)
		if n := readWord(text, point); n.digits > 0 {
			values[row] = n.float()
			continue
		}
		values[row] = PlainDecimal(text, point)
		all = all && !math.IsNaN(values[row])
	}
	return all
}

// A numeral is a minus sign, digits and a decimal point, taken apart. Any other text has no digits.
type numeral struct {
	sign, mantissa   int64
	digits, fraction int
}

func (n numeral) float() float64 {
	return float64(n.sign) * float64(n.mantissa) / float64(PowersOfTen[n.fraction])
}

// readDigits takes a byte at a time. The mantissa is only right if it fits.
func readDigits(text []byte, point byte) numeral {
	n := numeral{sign: 1}
	if len(text) > 0 && text[0] == '-' {
		n.sign, text = -1, text[1:]
	}
	n.digits = len(text)
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			n.mantissa = n.mantissa*10 + int64(c-'0')
		case c == point && n.digits == len(text):
			n.digits, n.fraction = n.digits-1, n.digits-1-i
		default:
			return numeral{}
		}
	}
	return n
}

// readWord is [readDigits] for up to eight bytes, and finds no digits in more. It reads past the end of text.
// No branch depends on the sign or the length, which a processor could not predict.
func readWord(text []byte, point byte) numeral {
	word := binary.LittleEndian.Uint64(text[:8])
	negative := int(oneIf(byte(word) == '-'))
	n := numeral{sign: int64(1 - 2*negative), digits: len(text) - negative}
	if uint(len(text)-1) > 7 {
		return numeral{}
	}
	// Each lane gets its digit's value. The last goes in the top lane, and zeros stand in for the sign and pad the rest.
	word = (word ^ '0'*lanes) &^ uint64(0xff*negative) << (uint(64-8*len(text)) & 63)
	if others := (word&lowBits + 0x76*lanes | word) & highBits; others != 0 {
		below := others>>7 - 1
		if others&(others-1) != 0 || (word^uint64(point^'0')*lanes)&(others>>7*0xff) != 0 {
			return numeral{}
		}
		word = word&below<<8 | word&^(others<<1-1)
		n.digits, n.fraction = n.digits-1, bits.LeadingZeros64(others)/8
	}
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	n.mantissa = int64(word * (10000<<32 + 1) >> 32)
	return n
}
