package records

import (
	"bytes"
	"errors"
)

// ErrAfterQuote reports text between a closing quote and the end of its field.
var ErrAfterQuote = errors.New(`text follows a closing quote; inside a quoted field, write a quote as ""`)

// cut is a record taken apart, with its quotes still on.
type cut struct {
	// starts holds the offsets of the leading fields, and of what follows the last of those.
	starts []uint32
	fields int
	// length counts the line feed. It is zero if the data ends before the record does.
	length int
	// spoiled is the number, from 1, of the first field with text after its closing quote.
	spoiled int
}

// careful takes apart the first record of data, noting the start of up to keep
// fields. It is the definition of a record: every faster parser hands over to it
// where it meets anything unusual.
func (c *cut) careful(data []byte, delimiter byte, keep int) {
	*c = cut{starts: append(c.starts[:0], 0)}
	for at := 0; at < len(data); at++ {
		c.fields++
		if data[at] == '"' {
			at = pastQuotes(data, at, delimiter)
			if rest := data[at:]; len(rest) > 0 && rest[0] != delimiter && rest[0] != '\n' && !bytes.HasPrefix(rest, crlf) && c.spoiled == 0 {
				c.spoiled = c.fields
			}
		}
		for at < len(data) && data[at] != delimiter && data[at] != '\n' {
			at++
		}
		if c.fields <= keep {
			c.starts = append(c.starts, uint32(at+1))
		}
		if at < len(data) && data[at] == '\n' {
			c.length = at + 1
			return
		}
	}
}

var crlf = []byte("\r\n")

// pastQuotes returns the offset after the quoted text that opens at data[at] and any spaces behind it.
func pastQuotes(data []byte, at int, delimiter byte) int {
	for at < len(data) && data[at] == '"' {
		inside := bytes.IndexByte(data[at+1:], '"')
		if inside < 0 {
			return len(data)
		}
		at += inside + 2
	}
	for at < len(data) && data[at] == ' ' && delimiter != ' ' {
		at++
	}
	return at
}

// unwrap narrows the field data[start:end] to what lies inside its quotes, if it has any.
func unwrap(data []byte, start, end uint32, lastInRow bool) (from, to uint32) {
	if lastInRow && end > start && data[end-1] == '\r' {
		end--
	}
	if end == start || data[start] != '"' {
		return start, end
	}
	for end--; end > start+1 && data[end] == ' '; end-- {
	}
	return start + 1, max(end, start+1)
}

// appendUndoubled appends the inside of a quoted field, with each pair of quotes as one.
func appendUndoubled(dst, inside []byte) []byte {
	for {
		i := bytes.IndexByte(inside, '"')
		if i < 0 {
			return append(dst, inside...)
		}
		dst, inside = append(dst, inside[:i+1]...), inside[min(i+2, len(inside)):]
	}
}

// A Record reads one record at a time, for callers that have no use for a scan.
// It reuses its memory, so its fields last until the next Split.
type Record struct {
	// Fields holds the text of each field, without quotes. Quoted says which had them.
	Fields [][]byte
	Quoted []bool

	cut       cut
	undoubled []byte
}

// Split reads the first record of data, which it leaves unchanged, and returns
// its length with the LF or CRLF that ends it. The length is zero if data ends first.
// What lies past [MaxColumns] fields counts as one more, which bounds its memory.
// The only error is [ErrAfterQuote], and the fields are set even then.
func (r *Record) Split(data []byte, delimiter byte) (length int, err error) {
	r.Fields, r.Quoted, r.undoubled = r.Fields[:0], r.Quoted[:0], r.undoubled[:0]
	c := &r.cut
	if c.careful(data, delimiter, MaxColumns); c.length == 0 {
		return 0, nil
	}
	if c.fields > MaxColumns {
		c.starts, c.fields = append(c.starts, uint32(c.length)), MaxColumns+1
	}
	for i, start := range c.starts[:c.fields] {
		from, to := unwrap(data, start, c.starts[i+1]-1, i == c.fields-1)
		text, quoted := data[from:to:to], from > start
		if quoted && bytes.IndexByte(text, '"') >= 0 {
			n := len(r.undoubled)
			r.undoubled = appendUndoubled(r.undoubled, text)
			text = r.undoubled[n:]
		}
		r.Fields, r.Quoted = append(r.Fields, text), append(r.Quoted, quoted)
	}
	if c.spoiled > 0 {
		return c.length, ErrAfterQuote
	}
	return c.length, nil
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

// trimLineEnd drops the LF or CRLF that ends a record.
func trimLineEnd(record []byte) []byte {
	end := len(record) - 1
	if end > 0 && record[end-1] == '\r' {
		end--
	}
	return record[:end]
}

func countLines(data []byte) int { return bytes.Count(data, crlf[1:]) }
