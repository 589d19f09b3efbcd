package records

import "bytes"

// A Record reads one record at a time, for callers that have no use for a scan.
// It reuses its memory, so its fields last until the next Split.
type Record struct {
	// Fields holds the text of each field, without quotes. Quoted says which had them.
	Fields [][]byte
	Quoted []bool

	cut     cut
	decoded []byte
}

// Split is [Record.SplitAs] for RFC 4180.
func (r *Record) Split(data []byte, delimiter byte) (length int, err error) {
	return r.SplitAs(data, Syntax{Delimiter: delimiter})
}

// SplitAs reads the first record of data, which it leaves unchanged, and returns its length
// with the LF or CRLF that ends it. The length is zero if data ends first. A comment has no fields.
// What lies past [MaxColumns] fields counts as one more, which bounds its memory.
// The only error is [ErrAfterQuote], and the fields are set even then.
func (r *Record) SplitAs(data []byte, s Syntax) (length int, err error) {
	r.Fields, r.Quoted, r.decoded = r.Fields[:0], r.Quoted[:0], r.decoded[:0]
	c := &r.cut
	if c.careful(data, s, MaxColumns); c.length == 0 {
		return 0, nil
	}
	if c.fields > MaxColumns {
		c.starts, c.fields = append(c.starts, uint32(c.length)), MaxColumns+1
	}
	for i, start := range c.starts[:c.fields] {
		from, to := unwrap(data, start, c.starts[i+1]-1, !s.NoQuotes, i == c.fields-1)
		text, quoted := data[from:to:to], from > start
		if s.needsDecoding(text, quoted) {
			n := len(r.decoded)
			r.decoded = s.appendDecoded(r.decoded, text, quoted)
			text = r.decoded[n:]
		}
		r.Fields, r.Quoted = append(r.Fields, text), append(r.Quoted, quoted)
	}
	if c.spoiled > 0 {
		return c.length, ErrAfterQuote
	}
	return c.length, nil
}

// field is [Record.SplitAs] for just the field at index. It is not decoded, and a missing one is empty.
func (r *Record) field(data []byte, s Syntax, index int) (text []byte, length int) {
	c := &r.cut
	c.careful(data, s, index+1)
	if c.length == 0 || index >= c.fields {
		return nil, c.length
	}
	from, to := unwrap(data, c.starts[index], c.starts[index+1]-1, !s.NoQuotes, index == c.fields-1)
	return data[from:to], c.length
}

// Blank reports whether no field holds more than white space.
func (r *Record) Blank() bool {
	for _, field := range r.Fields {
		if len(bytes.TrimSpace(field)) > 0 {
			return false
		}
	}
	return true
}
