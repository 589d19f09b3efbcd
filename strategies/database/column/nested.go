package column

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// Nesting holds the marks that stand round and between the parts of a Nested value.
type Nesting string

// The ways in which PostgreSQL nests values. Range also covers a multirange.
const (
	Array     Nesting = "{},"
	Range     Nesting = "{}[](),"
	Composite Nesting = "(),"
)

// Nest returns a column whose values hold others: any number of one type or, in a composite, one of each.
func Nest(name, typeName string, nesting Nesting, parts []Column) Column {
	c := Column{Name: name, Type: typeName, Nesting: nesting, Parts: parts}
	for i := range parts {
		// These numbers are not respelled. The server refuses any that it would change, unless by rounding.
		if part := &parts[i]; part.Numeric() && part.Scale == Unlimited {
			part.Kind = Other
		} else if part.Numeric() {
			part.Notation.Point = cmp.Or(part.Point, '.')
		}
		if !parts[i].TakesAnything() {
			c.Kind = Nested
		}
	}
	return c
}

// checkParts checks each value inside text as it would in a column of its own. Whether the marks
// are in their right places is the server's to say.
func (c *Column) checkParts(text []byte) error {
	// Before the first mark there can only be an array's bounds, or the word for an empty range.
	start := bytes.IndexAny(text, string(c.Nesting))
	if start < 0 {
		return nil
	}
	for field, rest := 0, text[start:]; len(rest) > 0; {
		if rest[0] == ')' && c.Nesting == Composite {
			break // Only spaces may follow.
		}
		if rest[0] == ',' {
			field = min(field+1, len(c.Parts)-1)
		}
		var bare bool
		c.scratch, bare, rest = c.Nesting.cutPart(c.scratch[:0], rest[1:])
		if bare && c.Nesting.isNoValue(c.scratch) {
			continue
		}
		if _, err := c.Parts[field].convert(c.scratch); errors.Is(err, ErrDateFormat) {
			return fmt.Errorf("holds %s, and a date inside another value must start with its year", records.Excerpt(c.scratch))
		} else if err != nil {
			return fmt.Errorf("holds %s, which %w", records.Excerpt(c.scratch), err)
		}
	}
	return nil
}

// isNoValue reports whether bare text is a NULL, or only what lies between two marks.
// In a composite, spaces and the word null are values.
func (n Nesting) isNoValue(text []byte) bool {
	switch word := bytes.TrimSpace(text); n {
	case Array:
		return len(word) == 0 || bytes.EqualFold(word, []byte("null"))
	case Range:
		return len(word) == 0 || bytes.EqualFold(word, []byte("empty"))
	default:
		return len(text) == 0
	}
}

// cutPart appends text up to its next mark, without quotes and escapes. The part is bare if it had none.
func (n Nesting) cutPart(part, text []byte) (_ []byte, bare bool, rest []byte) {
	bare, quoted, kept, i := true, false, 0, 0
	for ; i < len(text) && (quoted || strings.IndexByte(string(n), text[i]) < 0); i++ {
		switch b := text[i]; {
		case i+1 < len(text) && (b == '\\' || quoted && b == '"' && text[i+1] == '"'):
			i++
			part, bare = append(part, text[i]), false
		case b == '"':
			quoted, bare = !quoted, false
		case b > ' ' || quoted || n != Array:
			part = append(part, b)
		default:
			// An array's spaces count only between other characters.
			if kept > 0 {
				part = append(part, b)
			}
			continue
		}
		kept = len(part)
	}
	return part[:kept], bare, text[i:]
}
