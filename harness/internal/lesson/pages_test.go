package lesson

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/docs/lessons"
)

const repository = "../../.."

func eachPage(t *testing.T, check func(t *testing.T, task string, p *Page)) {
	names, err := fs.Glob(lessons.Pages, "*.md")
	must(t, err)
	for _, name := range names {
		task := strings.TrimSuffix(name, ".md")
		t.Run(task, func(t *testing.T) {
			p, err := Parse(lessons.Page(task))
			if err != nil {
				t.Fatal(err)
			}
			check(t, task, p)
		})
	}
}

func TestExcerptsAreInTheSource(t *testing.T) {
	eachPage(t, func(t *testing.T, _ string, p *Page) {
		for _, section := range p.Sections {
			for _, part := range section.Parts {
				code, ok := part.(Code)
				if !ok || code.Language != "go" {
					continue
				}
				source, err := os.ReadFile(filepath.Join(repository, code.File))
				if err != nil {
					t.Errorf("%s: a go fence must name its file: %v", section.Heading, err)
					continue
				}
				if missing := firstMissing(squeeze(code.Lines), squeeze(strings.Split(string(source), "\n"))); missing != "" {
					t.Errorf("%s: %s does not hold these lines:%s", section.Heading, code.File, missing)
				}
			}
		}
	})
}

// squeeze drops blank lines, and the spacing that gofmt changes when neighbouring lines do.
func squeeze(lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		if words := strings.Fields(line); len(words) > 0 {
			out.WriteString("\n" + strings.Join(words, " ") + "\n")
		}
	}
	return out.String()
}

// firstMissing returns the first run of an excerpt's lines that is not in source, after the run before it.
func firstMissing(excerpt, source string) string {
	for run := range strings.SplitSeq(excerpt, "\n// ...\n") {
		_, rest, found := strings.Cut(source, run)
		if !found {
			return strings.ReplaceAll(run, "\n\n", "\n")
		}
		source = rest
	}
	return ""
}

func TestRecipesLeaveSettingsToTheRecommendation(t *testing.T) {
	eachPage(t, func(t *testing.T, _ string, p *Page) {
		if p.Recipe == nil {
			return
		}
		recipe := p.Recipe.command + p.Recipe.snippet
		settings := []string{"--workers", "--memory", "--block-size", "--batch-size", "Workers:", "Memory:", "BlockSize:", "BatchSize:"}
		if i := slices.IndexFunc(settings, func(s string) bool { return strings.Contains(recipe, s) }); i >= 0 {
			t.Errorf("take %s out of the recipe: `bench recommend` adds it", settings[i])
		}
	})
}
