package vector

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
