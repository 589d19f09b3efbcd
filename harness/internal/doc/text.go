package doc

import (
	"fmt"
	"strings"
	"unicode"
)

// Text is a line of prose with styled spans. A string variable only becomes
// Text through the functions here, so a name from a user is never taken for markup.
type Text string

// Style is the look of a span. Inside a Text it is the control character that
// opens and closes the span; spans do not nest.
type Style rune

// The styles. Good, Bad and Unsure are verdicts.
const (
	normal Style = iota
	Mono
	Strong
	Good
	Bad
	Unsure
)

// Plain returns s as text without style.
func Plain(s string) Text { return Text(Printable(s)) }

// Of returns s as one span in this style.
func (style Style) Of(s string) Text {
	if s == "" {
		return ""
	}
	return Text(style) + Plain(s) + Text(style)
}

// Markup reads our own prose, in which `x` is code and **x** is strong.
func Markup(prose string) Text {
	return Text(strings.ReplaceAll(strings.ReplaceAll(prose, "`", string(Mono)), "**", string(Strong)))
}

// Textf formats like fmt.Sprintf. The format is [Markup]; the arguments are not.
func Textf(format string, args ...any) Text {
	safe := make([]any, len(args))
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			arg = Printable(s)
		}
		safe[i] = arg
	}
	return Text(fmt.Sprintf(string(Markup(format)), safe...))
}

// Join puts sep between the parts that are not empty.
func Join(sep Text, parts ...Text) Text {
	var joined Text
	for _, part := range parts {
		if joined != "" && part != "" {
			joined += sep
		}
		joined += part
	}
	return joined
}

// Printable turns control characters, which could steer a terminal, break a table or reverse a line, into spaces.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, s)
}

// Bare returns the text without its styles.
func (t Text) Bare() string {
	return t.render(func(_ Style, s string) string { return s })
}

// render joins what span makes of each span.
func (t Text) render(span func(Style, string) string) string {
	var out strings.Builder
	rest, style := string(t), normal
	for rest != "" {
		end := strings.IndexFunc(rest, func(r rune) bool { return r <= rune(Unsure) })
		if end < 0 {
			return out.String() + span(style, rest)
		}
		if end > 0 {
			out.WriteString(span(style, rest[:end]))
		}
		if mark := Style(rest[end]); mark == style {
			style = normal
		} else {
			style = mark
		}
		rest = rest[end+1:]
	}
	return out.String()
}
