package records

// Field is [Record.Split] for a caller that wants only the field at index, from
// rows of any width. Doubled quotes stay doubled, and a missing field is empty.
func (r *Record) Field(data []byte, delimiter byte, index int) (text []byte, length int) {
	c := &r.cut
	c.careful(data, delimiter, index+1)
	if c.length == 0 || index >= c.fields {
		return nil, c.length
	}
	from, to := unwrap(data, c.starts[index], c.starts[index+1]-1, index == c.fields-1)
	return data[from:to], c.length
}
