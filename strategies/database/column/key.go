package column

// AppendKey appends a converted value in a form whose byte order is the key's
// order, also when further columns follow it.
func (c *Column) AppendKey(key, value []byte) []byte {
	if c.Kind == Integer {
		return appendInteger(key, value)
	}
	for _, b := range value {
		if key = append(key, b); b == 0 {
			key = append(key, 1)
		}
	}
	return append(key, 0, 0)
}

// appendInteger puts the length first, since of two numbers the longer is further from zero.
func appendInteger(key, value []byte) []byte {
	const middle = 0x80
	if value[0] != '-' {
		return append(append(key, middle+byte(len(value))), value...)
	}
	key = append(key, middle-byte(len(value)))
	for _, digit := range value[1:] {
		key = append(key, ^digit)
	}
	return key
}
