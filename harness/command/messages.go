package command

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/bulkbench/bulkbench/strategies/option"
)

// Usagef returns a mistake in the command line, for which the exit status is 2. It formats like [option.Messagef].
func Usagef(format string, args ...any) error { return option.Invalidf(format, args...) }

// Usage marks err, which may be nil, as a mistake in the command line.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return Usagef("%w", err)
}

const optionAnnotation = "option"

// Sets says which option a flag sets. It is needed only where the flag
// is not the option's name in lower case with hyphens, as --no-header is for NoHeader.
func Sets(flags *pflag.FlagSet, flag string, name option.Name) {
	if err := flags.SetAnnotation(flag, optionAnnotation, []string{string(name)}); err != nil {
		panic(err) // The flag is not declared.
	}
}

// Speller returns the function that writes a setting as one of these flags, ready to paste into a shell.
func Speller(flags *pflag.FlagSet) option.Speller {
	return func(s option.Setting) string {
		flag := strings.ToLower(regexp.MustCompile(`([a-z])([A-Z])`).ReplaceAllString(string(s.Name), "$1-$2"))
		flags.VisitAll(func(f *pflag.Flag) {
			if slices.Contains(f.Annotations[optionAnnotation], string(s.Name)) {
				flag = f.Name
			}
		})
		if !s.HasValue {
			return "--" + flag
		}
		return "--" + flag + " " + shellWord(s.Value)
	}
}

// shellWord prefers single quotes to backslashes, which are hard to read beside a value such as \N.
func shellWord(text string) string {
	if regexp.MustCompile(`^[\pL\pN_.,:=/@%+-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Printable escapes the characters with which a name or value in a message could steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		invalid := r == utf8.RuneError && size == 1
		if invalid || r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			char = strings.Trim(strconv.QuoteToASCII(char), `"`)
		}
		out.WriteString(char)
		text = text[size:]
	}
	return out.String()
}
