// Package column checks values against a column's type before they are sent.
// Every database rounds, trims or guesses somewhere without a word: this is
// where such values are refused, the same way for all of them.
package column

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Kind is a family of types that are checked alike.
type Kind int

// The kinds.
const (
	// Other is left to the server, which reads the value as its type's text form.
	Other Kind = iota
	// Interval is like Other, but keeps only Scale decimals of the numbers in it.
	Interval
	// JSON is a document that the server keeps parsed.
	JSON
	// Nested is PostgreSQL's array, range or composite, whose Parts are checked.
	Nested
	Text
	// Padded is CHAR(n), to which trailing spaces mean nothing.
	Padded
	// Fixed is MySQL's BINARY(n), which fills a short value with zero bytes.
	Fixed
	// Enum and Set are MySQL's, which would take "2" for their second member.
	Enum
	Set
	Integer
	// Flag is MySQL's BOOLEAN: an integer that may also be written true or false.
	Flag
	Decimal
	Float
	// Loose is a SQLite column that turns whatever looks like a number into one.
	Loose
	// LooseFlag is one that also takes true and false for 1 and 0, and LooseDate one that also respells dates.
	LooseFlag
	LooseDate
	Date
	Time
	Timestamp
	// Year is MySQL's YEAR, which would guess a century.
	Year
	// Unloadable takes only NULL, for the reason in Fate.
	Unloadable
)

// Unlimited is the Scale of a column that keeps any number of decimals.
const Unlimited = 1 << 30

// Column is a column of the table being loaded.
type Column struct {
	Name string
	// Type is the database's name for the type.
	Type string
	Kind Kind
	// Required refuses NULL. Hidden keeps the column from an input that does not name it.
	Required, Hidden bool

	// MaxChars and MaxBytes limit text, unless they are zero.
	MaxChars, MaxBytes int
	// Scale is how many decimals of a number or of a second are kept.
	Scale int
	// Binary says that numbers are kept as an int64 or a float64, whatever the type's name.
	Binary bool
	// Single says that they are kept as a float32.
	Single bool
	// NonFinite allows NaN and infinities. Zoned allows a time zone.
	NonFinite, Zoned bool
	// Zone is where the server reads a time that has none, if it is not a fixed offset.
	Zone *time.Location
	// Point is the decimal mark that the server expects, unless it is zero, which means a point.
	Point byte
	// Members lists the values of an Enum or a Set.
	Members []string
	// Nesting and Parts describe a Nested column.
	Nesting Nesting
	Parts   []Column
	// Fate says what would become of a value in an Unloadable column.
	Fate string

	// Notation and DateFormat are how the input writes this column's numbers and dates.
	Notation   records.Notation
	DateFormat DateFormat

	// Percent says that values came with a percent sign, and bare that others came without.
	Percent, bare bool

	scratch  []byte
	lastZone *time.Location
}

// ErrNull reports an empty field in a column that is Required.
var ErrNull = errors.New(`the field is empty, which means NULL, and the column needs a value; fill it in, or write "" for empty text`)

// Numeric reports whether the column needs a Notation.
func (c *Column) Numeric() bool {
	return c.Kind == Integer || c.Kind == Flag || c.Kind == Decimal || c.Kind == Float
}

// Temporal reports a server's column of dates or times.
func (c *Column) Temporal() bool { return c.Kind == Date || c.Kind == Time || c.Kind == Timestamp }

// Dated reports a column whose values a [DateFormat] applies to.
func (c *Column) Dated() bool { return c.Kind == Date || c.Kind == Timestamp || c.Kind == LooseDate }

// Typed reports a column of numbers, times or booleans, in which no text could mean itself.
func (c *Column) Typed() bool {
	return c.Numeric() || c.Temporal() || c.Kind == LooseFlag || c.Kind == LooseDate || c.Type == "boolean"
}

// TakesAnything reports whether Convert would return every value as it is.
func (c *Column) TakesAnything() bool {
	return c.Kind == Other || c.Kind == Text && c.MaxChars == 0 && c.MaxBytes == 0
}

// Convert returns text as it is to be sent, which is valid until the next call.
// Only numbers, times and booleans may be spelled differently.
func (c *Column) Convert(text []byte) ([]byte, error) {
	value, err := c.convert(text)
	if err == nil {
		return value, nil
	}
	if _, namesRemedy := errors.AsType[*option.Error](err); namesRemedy {
		return nil, fmt.Errorf("%s %w", records.Excerpt(text), err)
	}
	return nil, fmt.Errorf("%s %w; correct the value, or give the column another type than %s", records.Excerpt(text), err, c.Type)
}

func (c *Column) convert(text []byte) ([]byte, error) {
	switch c.Kind {
	case Other:
		return text, nil
	case Interval:
		return text, c.checkDecimals(text)
	case JSON:
		return text, c.checkJSON(text)
	case Nested:
		return text, c.checkParts(text)
	case Text, Padded, Fixed:
		return text, c.checkText(text)
	case Enum, Set:
		return text, c.checkMembers(string(text))
	case Year:
		text = bytes.TrimSpace(text)
		return text, checkYear(text)
	case Unloadable:
		return nil, errors.New(c.Fate)
	case Loose:
		return text, checkLoose(text)
	case LooseFlag:
		if digit, ok := flagDigit(text); ok {
			return digit, nil
		}
		return text, checkLoose(text)
	case LooseDate:
		return c.looseDate(text)
	case Date, Timestamp:
		return c.timestamp(bytes.TrimSpace(text))
	case Time:
		return c.timeOfDay(bytes.TrimSpace(text))
	default:
		return c.number(bytes.TrimSpace(text))
	}
}

func (c *Column) checkText(text []byte) error {
	switch {
	case c.MaxBytes > 0 && len(text) > c.MaxBytes:
		return fmt.Errorf("is longer than the column's %d bytes", c.MaxBytes)
	case c.MaxChars > 0 && len(text) > c.MaxChars && utf8.RuneCount(text) > c.MaxChars:
		return fmt.Errorf("is longer than the column's %d characters", c.MaxChars)
	case c.Kind == Padded && bytes.HasSuffix(text, []byte(" ")):
		return errors.New("would lose its trailing spaces")
	case c.Kind == Fixed && len(text) < c.MaxBytes:
		return fmt.Errorf("would be filled with zeros to %d bytes", c.MaxBytes)
	}
	return nil
}

func (c *Column) checkMembers(text string) error {
	// The catalog shows a member's emoji as a question mark, and the usual collation takes any emoji for any other.
	if strings.ContainsFunc(text, func(r rune) bool { return r > 0xffff }) {
		return errors.New("holds an emoji or the like, which the server could take for another member's")
	}
	chosen := []string{text}
	if c.Kind == Set {
		if text == "" {
			return nil
		}
		chosen = strings.Split(text, ",")
	}
	for i, member := range chosen {
		if slices.Contains(chosen[:i], member) {
			return fmt.Errorf("names %q twice, and would be stored with it once", member)
		}
		if !slices.Contains(c.Members, member) {
			return errors.New("is not one of the column's members")
		}
	}
	return nil
}
