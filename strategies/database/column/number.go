package column

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

const (
	// floatDigits is how many significant digits a float64 always gives back.
	floatDigits = 15
	// integerDigits is the length of the largest integer that any database has.
	integerDigits = 20
)

var (
	errRange = errors.New("is out of range")
	// It is no one row's fault, so it wraps, without its text, the error that is never skipped.
	errSomePercent = option.Errorf("is in a column where only some numbers have a percent sign, and 0.5 may mean 50%%; write them all one way%.0w", records.ErrAmbiguous)
	zero, one      = []byte("0"), []byte("1")
)

// number spells a number in the one way that every database reads: -123.45.
func (c *Column) number(text []byte) ([]byte, error) {
	plain, err := c.Notation.AppendPlain(c.scratch[:0], text)
	if err != nil {
		return c.word(text, err)
	}
	c.scratch = plain
	if bytes.IndexByte(text, '%') >= 0 {
		c.Percent = true
	} else if !c.bare {
		c.bare = significantDigits(plain) > 0
	}
	if c.Percent && c.bare {
		return nil, errSomePercent
	}
	whole, fraction, _ := bytes.Cut(plain, []byte("."))
	decimals := len(bytes.TrimRight(fraction, "0"))
	switch {
	case c.Kind == Integer || c.Kind == Flag:
		if decimals > 0 {
			return nil, errors.New("is not a whole number")
		}
		if len(bytes.TrimPrefix(whole, []byte("-"))) > integerDigits || c.Binary && !fitsInt64(whole) {
			return nil, errRange
		}
		return whole, nil
	case c.Scale < 0 && decimals == 0:
		if digits := bytes.TrimRight(whole, "0"); len(whole)-len(digits) < -c.Scale && significantDigits(whole) > 0 {
			return nil, fmt.Errorf("would be rounded to end in %d zeros", -c.Scale)
		}
	case decimals > c.Scale:
		return nil, fmt.Errorf("would be rounded to %d decimals", c.Scale)
	case c.Kind == Decimal && c.Binary && decimals == 0 && fitsInt64(whole):
		return whole, nil
	case c.Kind == Decimal && c.Binary && significantDigits(plain) > floatDigits:
		return nil, fmt.Errorf("would be rounded to %d digits", floatDigits)
	case (c.Kind == Float || c.Binary) && !c.fitsFloat(plain):
		return nil, errRange
	}
	if c.Point != 0 && len(fraction) > 0 {
		plain[len(whole)] = c.Point
	}
	return plain, nil
}

// flagDigit spells true and false as 1 and 0.
func flagDigit(text []byte) ([]byte, bool) {
	if bytes.EqualFold(text, []byte("true")) {
		return one, true
	}
	return zero, bytes.EqualFold(text, []byte("false"))
}

// word accepts the few values of a numeric column that are no numerals.
func (c *Column) word(text []byte, otherwise error) ([]byte, error) {
	if digit, ok := flagDigit(text); ok && c.Kind == Flag {
		return digit, nil
	}
	switch word := strings.ToLower(string(text)); {
	case c.NonFinite && slices.Contains([]string{"nan", "inf", "-inf", "infinity", "-infinity"}, word):
		return text, nil
	case word == "":
		return nil, errors.New("is empty text, not a number (NULL is a field with nothing in it, not even quotes)")
	}
	return nil, otherwise
}

func fitsInt64(digits []byte) bool {
	if len(digits) < 19 {
		return true
	}
	_, err := strconv.ParseInt(string(digits), 10, 64)
	return err == nil
}

// fitsFloat reports whether a number becomes neither infinity nor, unless it is that, zero.
func (c *Column) fitsFloat(plain []byte) bool {
	bits, safeLength := 64, 300
	if c.Single {
		bits, safeLength = 32, 38
	}
	if len(plain) < safeLength {
		return true
	}
	value, err := strconv.ParseFloat(string(plain), bits)
	return err == nil && (value != 0 || significantDigits(plain) == 0)
}

func significantDigits(plain []byte) int {
	digits := bytes.Trim(plain, "-0.")
	return len(digits) - bytes.Count(digits, []byte("."))
}

// checkDecimals refuses text in which any number has more decimals than are kept.
func (c *Column) checkDecimals(text []byte) error {
	for _, afterPoint := range bytes.Split(text, []byte("."))[1:] {
		if _, digits, _ := cutNumber(afterPoint); len(bytes.TrimRight(afterPoint[:digits], "0")) > c.Scale {
			return fmt.Errorf("would be rounded to %d decimals", c.Scale)
		}
	}
	return nil
}

// checkLoose refuses text that SQLite would turn into a number that reads differently.
func checkLoose(text []byte) error {
	trimmed := bytes.TrimSpace(text)
	if len(bytes.TrimLeft(trimmed, "0123456789+-.eE")) > 0 {
		return nil
	}
	value, err := strconv.ParseFloat(string(trimmed), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return nil
	}
	stored := strconv.FormatFloat(value, 'f', -1, 64)
	if whole, err := strconv.ParseInt(string(trimmed), 10, 64); err == nil {
		stored = strconv.FormatInt(whole, 10)
	}
	if stored != string(text) {
		return fmt.Errorf("would be stored as the number %s", records.Excerpt([]byte(stored)))
	}
	return nil
}
