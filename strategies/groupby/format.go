package groupby

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// appendAggregate appends one aggregate of a group, or nothing if the group has no values for it.
func (s *state) appendAggregate(dst []byte, a aggregate, id uint32) []byte {
	if a.function == count {
		return strconv.AppendInt(dst, s.rows[id], 10)
	}
	c := &s.columns[a.column]
	if c.hasLong(id) || c.hasWide(id) {
		return c.whole(id).appendAggregate(dst, a.function)
	}
	t := &c.fixed[id]
	if t.Count == 0 {
		return dst
	}
	number, scale := pick(t, a.function), c.scale
	if a.function == mean {
		var fits bool
		if number, scale, fits = fixedMean(t.Sum, t.Count, scale); !fits {
			return c.scratch.setFixed(*t, c.scale).appendAggregate(dst, mean)
		}
	}
	return appendFixed(dst, number, scale)
}

func appendFixed(dst []byte, number int64, scale int) []byte {
	var digits [20]byte
	return appendScaled(dst, strconv.AppendInt(digits[:0], number, 10), scale)
}

// pick returns the total that a function starts from.
func pick(t *totals, f function) int64 {
	switch f {
	case minimum:
		return t.Min
	case maximum:
		return t.Max
	default:
		return t.Sum
	}
}

// estimate returns an aggregate to within [estimateError] of its size, or NaN.
func (s *state) estimate(a aggregate, id uint32) float64 {
	if a.function == count {
		return float64(s.rows[id])
	}
	c := &s.columns[a.column]
	t := &c.fixed[id]
	if t.Count == 0 || c.hasLong(id) || c.hasWide(id) {
		return math.NaN()
	}
	divisor := float64(vector.PowersOfTen[c.scale])
	if a.function == mean {
		divisor *= float64(t.Count)
	}
	return float64(pick(t, a.function)) / divisor
}

const estimateError = 1e-13

func (w *wideTotals) appendAggregate(dst []byte, f function) []byte {
	number, scale := &w.sum, w.scale
	switch f {
	case minimum:
		number = &w.min
	case maximum:
		number = &w.max
	case mean:
		number, scale = w.mean()
	default:
	}
	if number.IsInt64() {
		return appendFixed(dst, number.Int64(), scale)
	}
	return appendScaled(dst, number.Append(nil, 10), scale)
}

// A mean is worked out to more digits than it keeps, cut off there, and then rounded half away from zero.

// fixedMean returns sum/count to [MeanDigits], with its scale. It fails for numbers near the ends of the range.
func fixedMean(sum, count int64, scale int) (mean int64, meanScale int, fits bool) {
	if sum == 0 {
		return 0, 0, true
	}
	magnitude := uint64(max(sum, -sum))
	places := MeanDigits + 1 + digitsOf(uint64(count)) - digitsOf(magnitude)
	if places < 0 || places > vector.FixedDigits {
		return 0, 0, false
	}
	high, low := bits.Mul64(magnitude, uint64(vector.PowersOfTen[places]))
	quotient, _ := bits.Div64(high, low, uint64(count))
	extra := digitsOf(quotient) - MeanDigits
	if meanScale = scale + places - extra; meanScale < 0 {
		return 0, 0, false
	}
	unit := vector.PowersOfTen[extra]
	if mean = (int64(quotient) + unit/2) / unit; sum < 0 {
		mean = -mean
	}
	return mean, meanScale, true
}

func digitsOf(n uint64) int {
	digits := 1
	for digits < len(vector.PowersOfTen) && n >= uint64(vector.PowersOfTen[digits]) {
		digits++
	}
	return digits
}

func (w *wideTotals) mean() (mean *big.Int, scale int) {
	const places = MeanDigits + 20 // more than any count has digits
	mean = shiftDecimal(new(big.Int).Abs(&w.sum), places)
	mean.Quo(mean, big.NewInt(w.count))
	extra := min(max(len(mean.String())-MeanDigits, 1), w.scale+places)
	mean.Add(mean, shiftDecimal(big.NewInt(5), extra-1)).Quo(mean, shiftDecimal(big.NewInt(1), extra))
	if w.sum.Sign() < 0 {
		mean.Neg(mean)
	}
	return mean, w.scale + places - extra
}

// appendScaled appends a whole number divided by ten so many times, with no zeros at the end of its fraction.
func appendScaled(dst, number []byte, scale int) []byte {
	if number[0] == '-' {
		dst, number = append(dst, '-'), number[1:]
	}
	whole := max(len(number)-scale, 0)
	if dst = append(dst, number[:whole]...); whole == 0 {
		dst = append(dst, '0')
	}
	fraction := bytes.TrimRight(number[whole:], "0")
	if len(fraction) == 0 {
		return dst
	}
	dst = append(dst, '.')
	for range scale - len(number) {
		dst = append(dst, '0')
	}
	return append(dst, fraction...)
}
