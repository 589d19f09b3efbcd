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
	if len(text) > len("-.")+ExactDigits {
		return math.NaN()
	}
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

// readDigits reads a text of any length. The mantissa is only right if it fits.
func readDigits(text []byte, point byte) numeral {
	n, rest := cutNumeral(text, point)
	if len(rest) > 0 {
		return numeral{}
	}
	return n
}

func cutNumeral(text []byte, point byte) (n numeral, rest []byte) {
	if n.sign = 1; len(text) > 0 && text[0] == '-' {
		n.sign, text = -1, text[1:]
	}
	for ; n.digits < len(text) && text[n.digits]-'0' <= 9; n.digits++ {
		n.mantissa = n.mantissa*10 + int64(text[n.digits]-'0')
	}
	if text = text[n.digits:]; len(text) == 0 || text[0] != point {
		return n, text
	}
	// A long number has most of its digits behind the point.
	for rest = text[1:]; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest) ^ '0'*lanes
		if nonDigits(word) != 0 {
			break
		}
		n.mantissa = n.mantissa*1e8 + eightDigits(word)
	}
	for ; len(rest) > 0 && rest[0]-'0' <= 9; rest = rest[1:] {
		n.mantissa = n.mantissa*10 + int64(rest[0]-'0')
	}
	n.fraction = len(text) - 1 - len(rest)
	n.digits += n.fraction
	return n, rest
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
	word = (word ^ '0'*lanes) &^ uint64(0xff*negative)
	word <<= uint(64-8*len(text)) & 63
	if others := nonDigits(word); others != 0 {
		lane := (others >> 7) * 0xff
		if others&(others-1) != 0 || word&lane != (uint64(point^'0')*lanes)&lane {
			return numeral{}
		}
		before, after := word&(others>>7-1), word&^(others<<1-1)
		word = before<<8 | after
		n.digits, n.fraction = n.digits-1, bits.LeadingZeros64(others)/8
	}
	n.mantissa = eightDigits(word)
	return n
}

// nonDigits sets the top bit of each lane whose value is above 9.
func nonDigits(word uint64) uint64 { return (word&lowBits + 0x76*lanes | word) & highBits }

// eightDigits returns the number whose digits are the values of the lanes, from the lowest.
func eightDigits(word uint64) int64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32)
}
