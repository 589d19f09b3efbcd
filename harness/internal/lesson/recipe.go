package lesson

import (
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Where a recipe takes the strategy's name.
const (
	commandSlot = "--strategy STRATEGY"
	goSlot      = `Strategy: "STRATEGY"`
)

// Recipe says how to use a task for real, from the shell and from Go.
type Recipe struct {
	command, snippet string
}

// Setting is a flag of `bench do`. Its field in Options has the same name in camel case.
type Setting struct {
	Flag  string
	Text  string // the value as the flag takes it
	Value int64
}

func parseRecipe(s Section) (Recipe, error) {
	var r Recipe
	for _, part := range s.Parts {
		if code, ok := part.(Code); ok && code.Language == "sh" {
			r.command = strings.Join(code.Lines, "\n")
		} else if ok {
			r.snippet = strings.Join(code.Lines, "\n")
		}
	}
	if !strings.Contains(r.command, commandSlot) || !strings.Contains(r.snippet, goSlot) {
		return r, fmt.Errorf("the section %q needs %s in a sh fence and %s in a go fence", recipeHeading, commandSlot, goSlot)
	}
	return r, nil
}

// Flags returns the flags of `bench do` that choose a strategy and its settings.
func Flags(strategy string, settings []Setting) string {
	words := []string{"--strategy", strategy}
	for _, s := range settings {
		words = append(words, "--"+s.Flag, s.Text)
	}
	return shellquote.Join(words...)
}

// Command returns an example of a `bench do` line that uses a strategy.
func (r Recipe) Command(strategy string, settings []Setting) string {
	return strings.Replace(r.command, commandSlot, Flags(strategy, settings), 1)
}

// Go returns imports, a blank line and the statements that use a strategy.
// They expect a ctx, in a function that returns an error.
func (r Recipe) Go(strategy string, settings []Setting) string {
	filled := fmt.Sprintf("Strategy: %q", strategy)
	for _, s := range settings {
		field := ""
		for word := range strings.SplitSeq(s.Flag, "-") {
			field += strings.ToUpper(word[:1]) + word[1:]
		}
		filled += fmt.Sprintf(", %s: %d", field, s.Value)
	}
	return strings.Replace(r.snippet, goSlot, filled, 1)
}
