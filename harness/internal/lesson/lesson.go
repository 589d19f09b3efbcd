// Package lesson reads a task's page of lessons: its prose, its excerpts of
// the source, its claims, and the recipe that `bench recommend` fills in.
// docs/adding-a-strategy.md describes the format.
package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	claimPrefix    = "> **Claim:** "
	caveatPrefix   = "> **Caveat:** "
	evidencePrefix = "> **Evidence:** "
	recipeHeading  = "Use it"
)

// Page is one task's lessons.
type Page struct {
	// Sections starts with the title and the introduction. It leaves the recipe out.
	Sections []Section
	// Recipe is nil if the page has no section "Use it".
	Recipe *Recipe
}

// Section is a heading and what stands under it.
type Section struct {
	Heading string
	Parts   []Part
}

// Part is a [Prose], a [Code], a [Claim], a [Caveat] or [Evidence].
type Part interface{ part() }

// Prose is the lines of a paragraph, a list or a table, in Markdown.
type Prose []string

// Caveat is a sentence, in Markdown, that goes with any advice to make a choice that it names in backticks.
type Caveat string

// Evidence marks where a lecture shows a run's result, and names the figures that explain it.
type Evidence []string

// Code is a fenced block.
type Code struct {
	Language string
	// File is the source file that the lines are taken from, if any.
	File  string
	Lines []string
}

func (Prose) part()    {}
func (Code) part()     {}
func (Claim) part()    {}
func (Caveat) part()   {}
func (Evidence) part() {}

// Parse reads a page.
func Parse(source string) (*Page, error) {
	lines := strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n")
	title, ok := strings.CutPrefix(lines[0], "# ")
	if !ok {
		return nil, errors.New(`line 1: a page starts with "# " and its title`)
	}
	sections := []Section{{Heading: title}}
	for i := 1; i < len(lines); {
		if heading, ok := strings.CutPrefix(lines[i], "## "); ok {
			sections = append(sections, Section{Heading: heading})
			i++
			continue
		}
		part, length, err := parsePart(lines[i:])
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if last := &sections[len(sections)-1]; part != nil {
			last.Parts = append(last.Parts, part)
		}
		i += length
	}
	if sections[len(sections)-1].Heading != recipeHeading {
		return &Page{Sections: sections}, nil
	}
	recipe, err := parseRecipe(sections[len(sections)-1])
	if err != nil {
		return nil, err
	}
	return &Page{Sections: sections[:len(sections)-1], Recipe: &recipe}, nil
}

// parsePart reads what lines start with, and says how many it takes up. A blank line is no part.
func parsePart(lines []string) (part Part, length int, err error) {
	until := func(ends func(string) bool) int {
		n := 1
		for n < len(lines) && !ends(lines[n]) {
			n++
		}
		return n
	}
	switch first := lines[0]; {
	case first == "":
		return nil, 1, nil
	case strings.HasPrefix(first, claimPrefix):
		claim, err := ParseClaim(strings.TrimPrefix(first, claimPrefix))
		return claim, 1, err
	case strings.HasPrefix(first, caveatPrefix):
		return Caveat(strings.TrimPrefix(first, caveatPrefix)), 1, nil
	case strings.HasPrefix(first, evidencePrefix):
		return Evidence(strings.Split(strings.TrimPrefix(first, evidencePrefix), ", ")), 1, nil
	case strings.HasPrefix(first, "```"):
		end := until(func(line string) bool { return line == "```" })
		if end == len(lines) {
			return nil, 0, errors.New("this code fence is never closed")
		}
		language, file, _ := strings.Cut(first[len("```"):], " ")
		return Code{Language: language, File: file, Lines: lines[1:end]}, end + 1, nil
	default:
		end := until(func(line string) bool {
			return line == "" || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "> **")
		})
		return Prose(lines[:end]), end, nil
	}
}

// Caveats returns those that apply to the strategy with that full name.
func (p *Page) Caveats(strategy string) []Caveat {
	return slices.DeleteFunc(partsOf[Caveat](p.Sections...), func(c Caveat) bool {
		return !slices.ContainsFunc(strings.Split(strategy, "/"), func(choice string) bool { return strings.Contains(string(c), "`"+choice+"`") })
	})
}

// Evidence returns all the figures that the page asks for.
func (p *Page) Evidence() Evidence { return slices.Concat(partsOf[Evidence](p.Sections...)...) }

// Claims returns the claims of a section.
func (s Section) Claims() []Claim { return partsOf[Claim](s) }

func partsOf[T Part](sections ...Section) []T {
	var found []T
	for _, s := range sections {
		for _, part := range s.Parts {
			if part, ok := part.(T); ok {
				found = append(found, part)
			}
		}
	}
	return found
}
