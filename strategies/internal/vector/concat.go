package vector

import "unsafe"

// fieldsLayout is [Fields] as the generator of the kernels can name it.
type fieldsLayout = struct {
	Data   []byte
	Bounds []uint32
	Stride int
}

// Concat joins the fields of each row, with a zero byte behind each, in the array of text or in a larger one.
// It sets ends[row] to where the row ends. There must be a column, and the result has [Width] bytes to spare.
func (k *Kernels) Concat(text []byte, columns []Fields, ends []uint32) []byte {
	if len(ends) == 0 {
		return text[:0]
	}
	for _, c := range columns {
		c.first(len(ends))
	}
	layouts := unsafe.Slice((*fieldsLayout)(&columns[0]), len(columns))
	for cap(text) < Width || !k.concat(layouts, text[:cap(text)-Width], ends) {
		text = make([]byte, 2*cap(text)+16*len(ends)+Width)
	}
	return text[:ends[len(ends)-1]]
}

func concatPortable(columns []fieldsLayout, text []byte, ends []uint32) (fits bool) {
	at := 0
	for row := range ends {
		for c := range columns {
			field := (*Fields)(&columns[c]).Text(row)
			if at+len(field) >= len(text) {
				return false
			}
			at += copy(text[at:], field) + 1
			text[at-1] = 0
		}
		ends[row] = uint32(at)
	}
	return true
}
