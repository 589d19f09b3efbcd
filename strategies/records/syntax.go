package records

import (
	"bytes"
	"strings"
)

// Syntax says how a text is cut into records and fields. With only a Delimiter it is RFC 4180.
type Syntax struct {
	Delimiter byte
	// Comment, if not zero, starts the lines that are no records.
	Comment byte
	// NoQuotes makes quotes plain text. Escape makes a backslash escape the next character.
	NoQuotes, Escape bool
}

// Plain reports whether the syntax is that of RFC 4180.
func (s Syntax) Plain() bool { return s == Syntax{Delimiter: s.Delimiter} }

// departsIn reports whether the syntax may read data otherwise than RFC 4180 does. If not, the fast parsers can have it.
func (s Syntax) departsIn(data []byte) bool {
	has := func(c byte) bool { return bytes.IndexByte(data, c) >= 0 }
	return s.NoQuotes && has('"') || s.Escape && has('\\') ||
		s.Comment != 0 && has(s.Comment) && (data[0] == s.Comment || bytes.Contains(data, []byte{'\n', s.Comment}))
}

func (s Syntax) isComment(line []byte) bool {
	return s.Comment != 0 && len(line) > 0 && line[0] == s.Comment
}

// isBlankLine reports a comment, or a line with nothing but delimiters and white space.
func (s Syntax) isBlankLine(line []byte) bool {
	filler := " \t\r\n\x1a" + usualDelimiters // DOS ends a file with Ctrl-Z.
	for _, c := range line {
		if c != s.Delimiter && strings.IndexByte(filler, c) < 0 {
			return s.isComment(line)
		}
	}
	return true
}

// A cut is a record taken apart, with its quotes still on.
type cut struct {
	// starts holds the offsets of the leading fields, and of what follows the last of those.
	starts []uint32
	// fields is zero for a comment.
	fields int
	// length counts the line feed. It is zero if the data ends before the record does.
	length int
	// spoiled is the number, from 1, of the first field with text after its closing quote.
	spoiled int
}

// careful takes apart the first record of data, noting the start of up to keep
// fields. It is the definition of a record: every faster parser hands over to it
// where it meets anything unusual.
func (c *cut) careful(data []byte, s Syntax, keep int) {
	*c = cut{starts: append(c.starts[:0], 0)}
	if s.isComment(data) {
		c.length = bytes.IndexByte(data, '\n') + 1
		return
	}
	for at := 0; at < len(data); at++ {
		c.fields++
		if data[at] == '"' && !s.NoQuotes {
			at = s.pastQuotes(data, at)
			if rest := data[at:]; len(rest) > 0 && rest[0] != s.Delimiter && rest[0] != '\n' && !bytes.HasPrefix(rest, crlf) && c.spoiled == 0 {
				c.spoiled = c.fields
			}
		}
		if at = s.fieldEnd(data, at); c.fields <= keep {
			c.starts = append(c.starts, uint32(at+1))
		}
		if at < len(data) && data[at] == '\n' {
			c.length = at + 1
			return
		}
	}
}

var crlf = []byte("\r\n")

// fieldEnd returns the offset of the next delimiter or line feed.
func (s Syntax) fieldEnd(data []byte, at int) int {
	for ; at < len(data) && data[at] != s.Delimiter && data[at] != '\n'; at++ {
		if s.Escape && data[at] == '\\' && at+1 < len(data) {
			at++
		}
	}
	return at
}

// pastQuotes returns the offset after the quoted text that opens at data[at] and any spaces behind it.
func (s Syntax) pastQuotes(data []byte, at int) int {
	for at < len(data) && data[at] == '"' {
		if at = s.closingQuote(data, at+1) + 1; at == 0 {
			return len(data)
		}
	}
	for at < len(data) && data[at] == ' ' && s.Delimiter != ' ' {
		at++
	}
	return at
}

// closingQuote returns the offset of the next quote that is not escaped, or -1.
func (s Syntax) closingQuote(data []byte, from int) int {
	for at := from; ; at++ {
		inside := bytes.IndexByte(data[at:], '"')
		if inside < 0 {
			return -1
		}
		at += inside
		if !s.Escape || countTrailingBackslashes(data[from:at])%2 == 0 {
			return at
		}
	}
}

// unwrap narrows the field data[start:end] to what lies inside its quotes, if it has any.
func unwrap(data []byte, start, end uint32, quotes, lastInRow bool) (from, to uint32) {
	if lastInRow && end > start && data[end-1] == '\r' {
		end--
	}
	if end == start || data[start] != '"' || !quotes {
		return start, end
	}
	for end--; end > start+1 && data[end] == ' '; end-- {
	}
	return start + 1, max(end, start+1)
}

// needsDecoding reports whether an unwrapped field differs from its value.
func (s Syntax) needsDecoding(text []byte, quoted bool) bool {
	return quoted && bytes.IndexByte(text, '"') >= 0 || s.Escape && bytes.IndexByte(text, '\\') >= 0
}

// appendDecoded appends the value of an unwrapped field: with escapes undone and, if it was quoted, each pair of quotes as one.
func (s Syntax) appendDecoded(dst, text []byte, quoted bool) []byte {
	if s.Escape {
		return appendUnescaped(dst, text, quoted)
	}
	for {
		i := bytes.IndexByte(text, '"')
		if i < 0 || !quoted {
			return append(dst, text...)
		}
		dst, text = append(dst, text[:i+1]...), text[min(i+2, len(text)):]
	}
}

// appendUnescaped knows the escapes that MySQL and PostgreSQL write. Any other
// character stands for itself, but a field of \N stays, since it marks a null.
func appendUnescaped(dst, text []byte, quoted bool) []byte {
	const letters, meanings = "0bfnrtvZ", "\x00\b\f\n\r\t\v\x1a"
	if string(text) == `\N` {
		return append(dst, text...)
	}
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '"' && quoted {
			i++
		} else if c == '\\' && i+1 < len(text) {
			i++
			c = text[i]
			if known := strings.IndexByte(letters, c); known >= 0 {
				c = meanings[known]
			}
		}
		dst = append(dst, c)
	}
	return dst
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

func countTrailingBackslashes(text []byte) int { return len(text) - len(bytes.TrimRight(text, `\`)) }
