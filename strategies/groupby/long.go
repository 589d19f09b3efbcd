package groupby

import (
	"encoding/binary"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// longTotals is [totals] in 128 bits, with a scale of its own. That holds float64s
// printed in full, as long as those of a group lie within some twenty powers of ten.
type longTotals struct {
	min, max, sum int128
	count         int64
	scale         int
}

// fitsLong reports whether [longTotals.set] can take a wide number. A zero stands for one with too many digits.
func fitsLong(s records.Scientific) bool { return s.Coefficient != 0 && s.Exponent <= 0 }

// set makes l the totals of one number that fits.
func (l *longTotals) set(s records.Scientific) {
	value := int128{low: s.Coefficient}
	if s.Negative {
		value = value.negatedIf(-1)
	}
	l.min, l.max, l.sum, l.count, l.scale = value, value, value, 1, -int(s.Exponent)
}

// raiseScale changes nothing unless all three numbers fit.
func (l *longTotals) raiseScale(scale int) (fits bool) {
	if scale <= l.scale {
		return true
	}
	sum, fits := l.sum.shifted(scale - l.scale)
	lowest, highest, minFits, maxFits := sum, sum, true, true
	if l.count > 1 {
		lowest, minFits = l.min.shifted(scale - l.scale)
		highest, maxFits = l.max.shifted(scale - l.scale)
	}
	if fits = fits && minFits && maxFits; fits {
		l.min, l.max, l.sum, l.scale = lowest, highest, sum, scale
	}
	return fits
}

// add adds other, unless the result would not fit. Either way, it may raise the scale of both.
func (l *longTotals) add(other *longTotals) (fits bool) {
	if l.count == 0 {
		*l = *other
		return true
	}
	if !l.raiseScale(other.scale) || !other.raiseScale(l.scale) || !l.sum.plus(other.sum).fits() {
		return false
	}
	if other.min.less(l.min) {
		l.min = other.min
	}
	if l.max.less(other.max) {
		l.max = other.max
	}
	l.sum, l.count = l.sum.plus(other.sum), l.count+other.count
	return true
}

// encode writes the count and the scale as varints, and then the sum. The minimum and maximum follow if there are several values.
func (l *longTotals) encode(dst []byte) []byte {
	dst = l.sum.encode(binary.AppendVarint(binary.AppendVarint(dst, l.count), int64(l.scale)))
	if l.count == 1 {
		return dst
	}
	return l.max.encode(l.min.encode(dst))
}

func (l *longTotals) decode(data []byte) (rest []byte) {
	l.count, data = cutVarint(data)
	scale, data := cutVarint(data)
	l.sum, data = cutInt128(data)
	if l.min, l.max, l.scale = l.sum, l.sum, int(scale); l.count > 1 {
		l.min, data = cutInt128(data)
		l.max, data = cutInt128(data)
	}
	return data
}
