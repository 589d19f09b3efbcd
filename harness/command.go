package harness

import (
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"
)

// input stands for the input's path in a user's command.
const input = "{input}"

// Command is a user's own program, entered in a task's race.
type Command struct {
	Name string
	// args may hold {input} and {output}.
	args []string
}

// ParseCommand reads "NAME=COMMAND". The command is split into words as a shell
// would, and run directly unless it needs a shell, for a pipe or a variable, say.
// Either way a path stays one argument, whatever it holds and however its placeholder is quoted.
func ParseCommand(text string) (Command, error) {
	name, line, _ := strings.Cut(text, "=")
	if name == "" || strings.ContainsAny(name, " \t\n/") || strings.TrimSpace(line) == "" {
		return Command{}, fmt.Errorf("%q is not NAME=COMMAND with a one-word name, such as 'mine=./prog {input}'", text)
	}
	words, err := shellquote.Split(line)
	if err != nil {
		return Command{}, fmt.Errorf("the command of %s: %w", name, err)
	}
	script, needsShell := shellScript(line)
	if !needsShell && len(words) > 0 && !strings.Contains(words[0], "=") {
		return Command{name, words}, nil
	}
	// The paths reach the script as arguments, so the shell never reads them as code.
	args := []string{"sh", "-c", "bench_input=$1 bench_output=$2; set --; " + script, name, input}
	if strings.Contains(line, Output) {
		args = append(args, Output)
	}
	return Command{name, args}, nil
}

// shellScript turns each placeholder into a variable, quoted to suit its place.
func shellScript(line string) (script string, needsShell bool) {
	var out strings.Builder
	var quote byte
	for line != "" {
		c, n := line[0], 1
		switch {
		case strings.HasPrefix(line, input), strings.HasPrefix(line, Output):
			name, rest, _ := strings.Cut(line[1:], "}")
			form := map[byte]string{0: `"${bench_%s}"`, '"': `${bench_%s}`, '\'': `'"${bench_%s}"'`}[quote]
			fmt.Fprintf(&out, form, name)
			line = rest
			continue
		case c == quote:
			quote = 0
		case quote == '\'':
		case c == '\\':
			n = min(2, len(line))
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == '$' || c == '`' || quote == 0 && strings.IndexByte("|&;<>()*?[~#\n", c) >= 0:
			needsShell = true
		}
		out.WriteString(line[:n])
		line = line[n:]
	}
	return out.String(), needsShell
}
