package records

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

var (
	// ErrAmbiguous matches the errors that ask how to read the input. [Format.SkipBad] does not pass over their rows.
	ErrAmbiguous = errors.New("the input can be read in more than one way")
	// ErrAfterQuote reports text between a closing quote and the end of its field.
	ErrAfterQuote = errors.New("text follows a closing quote")
	// ErrWidth reports a row with the wrong number of fields.
	ErrWidth = errors.New("the row has the wrong number of fields")
	// ErrLineEnds reports lines that end in a carriage return alone, below some that do not.
	ErrLineEnds = errors.New(`the line ends are mixed: a carriage return (CR) ends lines here, but not the first; convert them, as tr '\r' '\n' does`)
	// ErrNoColumn reports a name or position that stands for no single column.
	ErrNoColumn = errors.New("no such column")
	// ErrColumnsDiffer reports a file whose columns are not those of the first.
	ErrColumnsDiffer = errors.New("its columns differ")
	// ErrNotNumber reports a value that is no number, where one is wanted.
	ErrNotNumber = errors.New("is not a number")
	// ErrAllSkipped reports an input of which [Format.SkipBad] left nothing.
	ErrAllSkipped = errors.New("every row is bad")
)

// errTooWide marks a row with too many fields. The options that its error names change every row, and may well not be the remedy.
var errTooWide = errors.New("the row has too many fields")

// A kindError matches a sentinel without showing its text.
type kindError struct{ kind, err error }

func (e kindError) Error() string        { return e.err.Error() }
func (e kindError) Unwrap() error        { return e.err }
func (e kindError) Is(target error) bool { return target == e.kind }

func errorOfKind(kind error, format string, args ...any) error {
	return kindError{kind, option.Errorf(format, args...)}
}

// askf returns an error that matches [ErrAmbiguous].
func askf(format string, args ...any) error { return errorOfKind(ErrAmbiguous, format, args...) }

// Excerpt quotes the start of a user's text for a message, with control characters escaped.
func Excerpt(text []byte) string { return fmt.Sprintf("%.60q", text) }

// withSkipBadHint suggests skipping a bad row, unless its error names an option that would read it.
func withSkipBadHint(bad *blocks.LineError) error {
	hasRemedy := errors.Is(bad, ErrAmbiguous) || errors.Is(bad, ErrLineEnds)
	option.Spell(bad, func(option.Setting) string { hasRemedy = true; return "" })
	if hasRemedy && !errors.Is(bad, errTooWide) {
		return bad
	}
	return option.Errorf("%w (%v passes over such rows)", bad, skipBadOption)
}

// explainMalformed says why no batch can hold a record, and which option would read it.
func (r *Reader) explainMalformed(record []byte, c *cut) error {
	problem := ErrAfterQuote
	if c.spoiled == 0 {
		problem = errorOfKind(ErrWidth, "the row has %s where the first has %d, with %q between them", english.Plural(c.fields, "field", ""), r.Fields, r.Delimiter)
	}
	escaped := func(c byte) bool { return !r.Escape && bytes.Contains(record, []byte{'\\', c}) }
	switch {
	case hasLoneCR(record, r.Syntax):
		return ErrLineEnds
	case escaped('"') || escaped(r.Delimiter) || escaped('\n'):
		return option.Errorf("%w; if backslashes escape the next character, set %v", problem, escapeOption)
	case r.QuotesInDoubt && bytes.IndexByte(record, '"') >= 0 && (c.spoiled > 0 || c.fields < r.Fields || countLines(record) > 1):
		return option.Errorf("%w; if quotes are plain text in this file, set %v", problem, quoteOption.To(None))
	case c.spoiled > 0:
		return fmt.Errorf(`%w; inside a quoted field, write a quote as ""`, problem)
	case record[0] == '#' && r.Format.Comment == "":
		return option.Errorf("%w; if such lines are comments, set %v", problem, commentOption.To("#"))
	case c.fields == r.Fields+1 && r.SpareField && r.endsEmpty([]byte(r.Header+"\n")):
		return errorOfKind(ErrWidth, "the row has a value in the last column, which has no name and is empty in the first rows; check its quotes, name the column, or set %v to accept it", raggedOption)
	case c.fields > r.Fields:
		return errorOfKind(errTooWide, "%w; check its quotes, %v and %v", problem, delimiterOption, skipOption)
	case r.Format.SkipLast != nil && *r.Format.SkipLast == 0:
		return option.Errorf("%w; if rows may stop short, set %v", problem, raggedOption)
	}
	return option.Errorf("%w; if rows may stop short, set %v; if this is a footer, set %v to its number of lines", problem, raggedOption, skipLastOption)
}

// explainOpenQuote adds the options that may mend a record that does not end.
func (r *Reader) explainOpenQuote(err error) error {
	endless := errors.Is(err, blocks.ErrOpenQuote) || errors.Is(err, blocks.ErrTooLong)
	if !endless || r.NoQuotes || r.log != nil {
		return err
	}
	if n := r.Format.lastLines(); n > 0 && errors.Is(err, blocks.ErrOpenQuote) {
		return option.Errorf("%w; %v counts lines, so raise it if it ends inside a row of several; if quotes are plain text in this file, set %v",
			err, skipLastOption.To(n), quoteOption.To(None))
	}
	if r.Escape {
		return option.Errorf("%w; if quotes are plain text in this file, set %v", err, quoteOption.To(None))
	}
	return option.Errorf("%w; if quotes are plain text in this file, set %v; if backslashes escape them, set %v", err, quoteOption.To(None), escapeOption)
}
