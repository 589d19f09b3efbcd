// Package column checks values against a column's type before they are sent.
// Every database rounds, trims or guesses somewhere without a word: this is
// where such values are refused, the same way for all of them.
package column

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// Kind is a family of types that are checked alike.
type Kind int

// The kinds.
const (
	// Other is left to the server, which reads the value as its type's text form.
	Other Kind = iota
	Text
	// Padded is CHAR(n), to which trailing spaces mean nothing.
	Padded
	// Choice is MySQL's ENUM, which would take "2" for its second member.
	Choice
	Integer
	// Flag is MySQL's BOOLEAN: an integer that may also be written true or false.
	Flag
	Decimal
	Float
	// Loose is a SQLite column that turns whatever looks like a number into one.
	Loose
	Date
	Time
	Timestamp
	// Unloadable is MySQL's BIT, which would store the character "1" for the number 1.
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
	// Required refuses NULL. Generated says that the database numbers the rows in this column.
	Required, Generated bool

	// MaxChars and MaxBytes limit text, unless they are zero.
	MaxChars, MaxBytes int
	// Scale is how many decimals of a number or of a second are kept.
	Scale int
	// Binary says that numbers are kept as an int64 or a float64, whatever the type's name.
	Binary bool
	// NonFinite allows NaN and infinities. Zoned allows a time zone.
	NonFinite, Zoned bool
	// Members lists the values of a Choice.
	Members []string

	// Notation is how the input writes this column's numbers.
	Notation records.Notation
	scratch  []byte
}

// ErrNull reports an empty field in a column that is Required.
var ErrNull = errors.New(`the field is empty, which means NULL, and the column needs a value; fill it in, or write "" for empty text`)

// Numeric reports whether the column needs a Notation.
func (c *Column) Numeric() bool {
	return c.Kind == Integer || c.Kind == Flag || c.Kind == Decimal || c.Kind == Float
}

// TakesAnything reports whether Convert would return every value as it is.
func (c *Column) TakesAnything() bool {
	return c.Kind == Other || c.Kind == Text && c.MaxChars == 0 && c.MaxBytes == 0
}

// Convert returns text as it is to be sent, which is valid until the next call.
// Only the spelling of numbers and the spaces round numbers and times may differ.
func (c *Column) Convert(text []byte) ([]byte, error) {
	value, err := c.convert(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w; correct the value, or give the column another type than %s", records.Excerpt(text), err, c.Type)
	}
	return value, nil
}

func (c *Column) convert(text []byte) ([]byte, error) {
	switch c.Kind {
	case Other:
		return text, nil
	case Text, Padded, Choice:
		return text, c.checkText(text)
	case Unloadable:
		return nil, errors.New("would be stored as its characters' codes")
	case Loose:
		return text, checkLoose(text)
	case Date, Time, Timestamp:
		text = bytes.TrimSpace(text)
		return text, c.checkTime(text)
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
	case c.Kind == Choice && !slices.Contains(c.Members, string(text)):
		return errors.New("is not one of the column's members")
	}
	return nil
}
