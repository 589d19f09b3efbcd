package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/harness/command"
)

// So much of a text is shown.
const (
	shownLines = 8
	shownWidth = 100
)

// Details shows the input and both outputs, the latter from just before they part.
func (f *Failure) Details() string {
	if f.Input == nil {
		return ""
	}
	expected, actual := linesOf(f.Expected), linesOf(f.Actual)
	same := 0
	for same < min(len(expected), len(actual)) && expected[same] == actual[same] {
		same++
	}
	from := max(0, same-shownLines/2)
	title := fmt.Sprintf("smallest failing input (%d bytes)", len(f.Input))
	return excerpt(title, linesOf(f.Input), 0) + excerpt("expected", expected, from) + excerpt("actual", actual, from)
}

func linesOf(text []byte) []string { return slices.Collect(strings.Lines(string(text))) }

func excerpt(title string, lines []string, from int) string {
	to := min(len(lines), from+shownLines)
	switch {
	case len(lines) == 0:
		title += ": nothing"
	case from > 0 || to < len(lines):
		title += fmt.Sprintf(", lines %d to %d of %d:", from+1, to, len(lines))
	default:
		title += ":"
	}
	text := "      " + title + "\n"
	for _, whole := range lines[from:to] {
		line, ended := strings.CutSuffix(whole, "\n")
		if len(line) > shownWidth {
			line = fmt.Sprintf("%s... (%d bytes)", line[:shownWidth], len(line))
		}
		if !ended {
			line += "  (no line end)"
		}
		text += "        " + command.Printable(line) + "\n"
	}
	return text
}
