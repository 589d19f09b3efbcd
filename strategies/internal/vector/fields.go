package vector

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"
)

// Fields is one column of a batch of rows, as a view into text that is not copied.
//
// Bounds holds offsets that follow separators. Row i's field starts at
// Bounds[i*Stride], and the next offset lies one byte past its end.
type Fields struct {
	Data   []byte
	Bounds []uint32
	Stride int
}

// Text returns the field of a row.
func (f *Fields) Text(row int) []byte {
	i := row * f.Stride
	return f.Data[f.Bounds[i] : f.Bounds[i+1]-1]
}

// From returns the fields from a row on.
func (f *Fields) From(row int) Fields {
	return Fields{f.Data, f.Bounds[min(row*f.Stride, len(f.Bounds)):], f.Stride}
}

// first cuts the bounds to those of n fields, one or more, so that assembly need not check them.
func (f Fields) first(n int) Fields {
	return Fields{f.Data, f.Bounds[:(n-1)*f.Stride+2], f.Stride}
}

// AnyEmpty reports whether the field of one of so many rows is empty.
func (f *Fields) AnyEmpty(rows int) bool {
	bounds, stride := f.Bounds, f.Stride
	for row := range rows {
		if bounds[row*stride+1]-bounds[row*stride] == 1 {
			return true
		}
	}
	return false
}

// AllUTF8 reports whether the fields of so many rows are all valid UTF-8.
func (f *Fields) AllUTF8(rows int) bool {
	for row := range rows {
		// A short field with only ASCII in it and behind it needs no call.
		text := f.Text(row)
		if head := text[:16]; len(text) <= 16 && (binary.LittleEndian.Uint64(head)|binary.LittleEndian.Uint64(head[8:]))&highBits == 0 {
			continue
		}
		if !utf8.Valid(text) {
			return false
		}
	}
	return true
}

// Repeats returns the first row after row whose field differs from its field, or rows if none does.
func (f *Fields) Repeats(row, rows int) int {
	first := f.Text(row)
	if len(first) != 8 {
		for row++; row < rows && bytes.Equal(f.Text(row), first); {
			row++
		}
		return row
	}
	// Dates and times are often eight bytes, which compare without a call.
	data, bounds, stride, word := f.Data, f.Bounds, f.Stride, binary.LittleEndian.Uint64(first)
	for row++; row < rows; row++ {
		start, next := uint(bounds[row*stride]), uint(bounds[row*stride+1])
		if next-start != 9 || binary.LittleEndian.Uint64(data[start:start+8]) != word {
			break
		}
	}
	return row
}
