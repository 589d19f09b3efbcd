package groupscan

import (
	"bytes"
	"math"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// Descending maps floats to integers that run the other way, for sort keys.
func Descending(value float64) uint64 {
	if value == 0 {
		value = 0 // -0 ties with 0
	}
	return flipPositive(math.Float64bits(value))
}

// FromDescending is the reverse of [Descending].
func FromDescending(key uint64) float64 { return math.Float64frombits(flipPositive(key)) }

func flipPositive(bits uint64) uint64 { return bits ^ ^uint64(int64(bits)>>63)>>1 }

// AppendDescending appends a sort key that puts larger numbers first, whatever their length.
func AppendDescending(dst []byte, notation records.Notation, number []byte) []byte {
	start := len(dst)
	dst = notation.AppendSortKey(dst, number)
	for i := start; i < len(dst); i++ {
		dst[i] = ^dst[i]
	}
	return dst
}

// AppendCSV appends fields with commas between them, in quotes where they need them.
func AppendCSV(dst []byte, fields [][]byte) []byte {
	for i, field := range fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		if slices.ContainsFunc(field, func(c byte) bool { return c == ',' || c == '"' || c == '\r' || c == '\n' }) {
			dst = append(append(append(dst, '"'), bytes.ReplaceAll(field, []byte(`"`), []byte(`""`))...), '"')
		} else {
			dst = append(dst, field...)
		}
	}
	return dst
}
