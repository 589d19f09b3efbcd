package records

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

const (
	// MaxColumns is the number of fields in the widest row.
	MaxColumns = 16384
	// None is the [Format.Quote] or [Format.Comment] of a file that has none.
	None = "none"
	// CSV is the default [Format.Name].
	CSV = "csv"
)

// Format overrides what [Open] would work out from the file, and answers what it would ask. The zero value overrides nothing.
type Format struct {
	// Name is one of [FormatNames]. Empty means [CSV].
	Name string
	// NoHeader says that the first row is data. Header says that it names the
	// columns even though it looks like data, a title or a comment.
	NoHeader, Header bool
	// Delimiter is the ASCII character between fields.
	Delimiter byte
	// Quote is [None] if quotes are plain text. A `"` confirms that they enclose fields.
	Quote string
	// Escape says that a backslash escapes the next character, as in the dumps of MySQL and PostgreSQL.
	Escape bool
	// Comment is the ASCII character that starts comment lines, or [None].
	Comment string
	// Null lists the texts that stand for no value. A list of only "" says that there are none.
	Null []string
	// Decimal is the decimal mark of numbers, '.' or ','. The other may then group thousands.
	Decimal byte
	// Skip is the number of lines to pass over at the start of each file.
	Skip int
	// SkipLast is the number of lines to pass over at the end of each file, not counting
	// blank ones. Zero keeps a last row that looks like a total, and nil asks about it.
	SkipLast *int
	// Ragged accepts rows that stop short. The fields that they lack are empty.
	Ragged bool
	// AnyWidth accepts rows of any width and quoting, as logs have them, and asks about none.
	AnyWidth bool
	// Encoding names the text's encoding, if that is not UTF-8 and no byte order mark tells.
	Encoding string
	// SkipBad passes over bad rows instead of stopping at the first.
	SkipBad bool
}

// The options that messages name.
const (
	formatOption    option.Name = "Format"
	noHeaderOption  option.Name = "NoHeader"
	headerOption    option.Name = "Header"
	delimiterOption option.Name = "Delimiter"
	quoteOption     option.Name = "Quote"
	escapeOption    option.Name = "Escape"
	commentOption   option.Name = "Comment"
	nullOption      option.Name = "Null"
	decimalOption   option.Name = "Decimal"
	skipOption      option.Name = "Skip"
	skipLastOption  option.Name = "SkipLast"
	raggedOption    option.Name = "Ragged"
	skipBadOption   option.Name = "SkipBad"
)

// Validate reports settings that no file could meet.
func (f Format) Validate() error {
	switch comment := f.syntax().Comment; {
	case f.Name != "" && !slices.Contains(FormatNames(), f.Name):
		return option.Invalidf("%v is one of %s, not %q", formatOption, strings.Join(FormatNames(), ", "), f.Name)
	case f.NoHeader && f.Header:
		return option.Invalidf("%v and %v contradict each other", headerOption, noHeaderOption)
	case !canMark(f.Delimiter) || f.Escape && f.Delimiter == '\\':
		return option.Invalidf("%v %q cannot separate fields; use an ASCII character other than a quote, an escape or a line end", delimiterOption, f.Delimiter)
	case f.Quote != "" && f.Quote != `"` && f.Quote != None:
		return option.Invalidf(`%v is '"' or %s, not %q`, quoteOption, None, f.Quote)
	case f.Comment != "" && f.Comment != None && (comment == 0 || !canMark(comment) || comment == f.Delimiter):
		return option.Invalidf("%v is %s, or one ASCII character other than the delimiter, a quote or a line end, not %q", commentOption, None, f.Comment)
	case f.Decimal != 0 && f.Decimal != '.' && f.Decimal != ',':
		return option.Invalidf("%v is '.' or ',', not %q", decimalOption, f.Decimal)
	}
	return cmp.Or(f.validateLog(), option.NotNegative(skipOption, f.Skip), option.NotNegative(skipLastOption, f.lastLines()), blocks.CheckEncoding(f.Encoding))
}

func canMark(c byte) bool { return c != '"' && c != '\r' && c != '\n' && c < utf8.RuneSelf }

// validateLog refuses the options that only CSV has, rather than ignore them.
func (f Format) validateLog() error {
	if f.log() == nil {
		return nil
	}
	names := []option.Name{noHeaderOption, headerOption, delimiterOption, quoteOption, escapeOption, raggedOption}
	if i := slices.Index([]bool{f.NoHeader, f.Header, f.Delimiter != 0, f.Quote != "", f.Escape, f.Ragged}, true); i >= 0 {
		return option.Invalidf("%v is for CSV, and does not go with %v", names[i], formatOption.To(f.Name))
	}
	return nil
}

// IsNull reports whether text is one of the markers in f.Null.
func (f *Format) IsNull(text []byte) bool {
	for _, marker := range f.Null {
		if string(text) == marker {
			return true
		}
	}
	return false
}

func (f Format) lastLines() int {
	if f.SkipLast == nil {
		return 0
	}
	return *f.SkipLast
}

func (f Format) syntax() Syntax {
	s := Syntax{Delimiter: f.Delimiter, NoQuotes: f.Quote == None, Escape: f.Escape}
	if len(f.Comment) == 1 {
		s.Comment = f.Comment[0]
	}
	return s
}
