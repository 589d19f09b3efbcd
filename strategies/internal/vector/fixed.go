package vector

import "math"

const (
	// FixedDigits is the most digits of a fixed-point number.
	FixedDigits = 18
	// NotFixed stands for a field that [Kernels.Fixed] could not convert.
	NotFixed = math.MinInt64
)

// Fixed converts the first len(values) fields as [PlainFixed] does, and reports whether none gave [NotFixed].
func (k Kernels) Fixed(fields Fields, point byte, scale int, values []int64) (all bool) {
	const group = 8
	n := len(values) &^ (group - 1)
	from := n
	if n > 0 && !k.fixed(fields.Data, fields.first(n).Bounds, fields.Stride, point, scale, values[:n]) {
		from = 0 // the kernel may have passed over long fields
	}
	all = true
	for row := from; row < len(values); row++ {
		if row >= n || values[row] == NotFixed {
			values[row] = PlainFixed(fields.Text(row), point, scale)
			all = all && values[row] != NotFixed
		}
	}
	return all
}

// PlainFixed returns a number times ten to the power of scale. It returns [NotFixed] unless text is a minus sign,
// digits and a decimal point, with at most scale digits after the point and [FixedDigits] in the result.
func PlainFixed(text []byte, point byte, scale int) int64 {
	return readDigits(text, point).fixed(scale)
}

func (n numeral) fixed(scale int) int64 {
	zeros := scale - n.fraction
	if n.digits == 0 || zeros < 0 || n.digits+zeros > FixedDigits {
		return NotFixed
	}
	return n.sign * n.mantissa * PowersOfTen[zeros]
}

func fixedPortable(data []byte, bounds []uint32, stride int, point byte, scale int, values []int64) (all bool) {
	all = true
	for row := range values {
		values[row] = readWord(data[bounds[row*stride]:bounds[row*stride+1]-1], point).fixed(scale)
		all = all && values[row] != NotFixed
	}
	return all
}

// PowersOfTen holds all that fit an int64.
var PowersOfTen = [FixedDigits + 1]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}
