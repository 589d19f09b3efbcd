package records

import "bytes"

// TableRow returns a row in the form of the table's first file: with that file's columns, in its order, and its
// delimiter. Values are not changed. The result is valid until the next call.
func (b *Batch) TableRow(row int) []byte {
	w := b.worker
	if w.inFirstForm {
		return b.Row(row)
	}
	r, record, c := w.reader, b.record(row), &w.record.cut
	c.careful(record, r.Syntax, MaxColumns)
	text := w.scratch[:0]
	for i, column := range r.from {
		if i > 0 {
			text = append(text, r.first.Delimiter)
		}
		if column == Absent || column >= c.fields {
			continue
		}
		field := record[c.starts[column]:c.starts[column+1]]
		if column == c.fields-1 {
			field = trimLineEnd(field)
		} else {
			field = field[:len(field)-1]
		}
		text = r.first.AppendRaw(text, field)
	}
	w.scratch = text
	return text
}

// isInFirstForm reports whether rows of this file stand as the first file of its table would have them.
func (r *Reader) isInFirstForm() bool {
	if r.first == nil || r.log != nil {
		return true
	}
	for i, column := range r.from {
		if column != i {
			return false
		}
	}
	return r.Delimiter == r.first.Delimiter && (r.Fields == r.first.Fields || r.Names == nil)
}

// AppendRaw appends a field as a file with another delimiter wrote it, and protects this syntax's delimiter in it.
func (s Syntax) AppendRaw(dst, field []byte) []byte {
	switch {
	case bytes.IndexByte(field, s.Delimiter) < 0 || field[0] == '"' && !s.NoQuotes:
		return append(dst, field...)
	case !s.Escape:
		return append(append(append(dst, '"'), bytes.ReplaceAll(field, []byte(`"`), []byte(`""`))...), '"')
	}
	for i, c := range field {
		if c == s.Delimiter && countTrailingBackslashes(field[:i])%2 == 0 {
			dst = append(dst, '\\')
		}
		dst = append(dst, c)
	}
	return dst
}
