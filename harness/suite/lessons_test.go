package suite_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cli"
	"github.com/bulkbench/bulkbench/harness/internal/lesson"
	"github.com/bulkbench/bulkbench/harness/suite"
	"github.com/bulkbench/bulkbench/strategies/axis"
)

func lessonsOf(t *testing.T, task string) *lesson.Page {
	t.Helper()
	page, err := lesson.Parse(lessons.Page(task))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestLessonsCoverTheirTopicsWithClaims(t *testing.T) {
	for task, topics := range map[string][]string{
		"groupmax": {
			"bufio against mmap against pread, on a hot cache", "bufio against mmap against pread, on a cold cache",
			"locked against sharded against private", "channel against errgroup", "block size", "more workers than cores", "allocation and gc",
		},
		"ticks":  {"edges"},
		"topip":  {"spilling"},
		"merge":  {"zero-copy"},
		"load":   {"batching", "index order"},
		"export": {"offset", "key ranges"},
	} {
		for _, topic := range topics {
			if !slices.ContainsFunc(lessonsOf(t, task).Sections, func(s lesson.Section) bool {
				return strings.Contains(strings.ToLower(s.Heading), topic) && len(s.Claims()) > 0
			}) {
				t.Errorf("%s has no lesson on %q that makes a claim", task, topic)
			}
		}
	}
}

func TestClaimsNameRealStrategiesAndSettings(t *testing.T) {
	for _, task := range suite.Tasks() {
		for _, section := range lessonsOf(t, task.Name).Sections {
			for _, claim := range section.Claims() {
				for _, name := range []string{claim.Subject, claim.Other} {
					if err := checkClaimName(task, name+"/"+claim.With); err != nil {
						t.Errorf("%s, %s: %v", task.Name, section.Heading, err)
					}
				}
			}
		}
	}
}

func checkClaimName(task harness.Task, name string) error {
	others := append([]string{"", "default", "ceiling", "naive", "peer", "size", "workers", "cache"}, task.Sweeps...)
	var choices []string
	for part := range strings.SplitSeq(name, "/") {
		key, pattern, _ := strings.Cut(part, "=")
		if key != "case" {
			if !slices.Contains(others, key) {
				choices = append(choices, part)
			}
		} else if !slices.ContainsFunc(task.Cases(harness.Request{Scale: harness.Full}), func(c harness.Case) bool {
			matched, _ := path.Match(pattern, c.Name)
			return matched
		}) {
			return fmt.Errorf("no case is named like %s", pattern)
		}
	}
	if _, err := task.Strategies.Parse(strings.Join(choices, "/")); !errors.Is(err, axis.ErrUnavailable) {
		return err
	}
	return nil
}

// tuning returns every setting that a recommendation for the task can hold.
func tuning(task harness.Task) []lesson.Setting {
	settings := []lesson.Setting{{Flag: "workers", Text: "2", Value: 2}}
	for _, flag := range task.Sweeps {
		if flag != "keys" && flag != "skew" {
			settings = append(settings, lesson.Setting{Flag: flag, Text: "100000000", Value: 1e8})
		}
	}
	return settings
}

func TestRecommendedCommandsAreValid(t *testing.T) {
	for _, task := range suite.Tasks() {
		line := lessonsOf(t, task.Name).Recipe.Command(task.Strategies.Best, tuning(task))
		words, err := shellquote.Split(line)
		if err != nil {
			t.Fatal(err)
		}
		cmd, args, err := cli.Commands(suite.Tasks()...).Find(words[1:])
		if err == nil {
			err = errors.Join(cmd.ParseFlags(args), cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags())
		}
		if err != nil || cmd.CommandPath() != "bench do "+task.Name {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestRecommendedSnippetsCompile(t *testing.T) {
	dir, args := t.TempDir(), []string{"build"}
	for _, task := range suite.Tasks() {
		snippet := lessonsOf(t, task.Name).Recipe.Go(task.Strategies.Best, tuning(task))
		imports, statements, _ := strings.Cut(snippet, "\n\n")
		source := fmt.Sprintf("package snippets\nimport around \"context\"\n%s\nfunc _(ctx around.Context) error {\n%s\nreturn nil\n}\n", imports, statements)
		file := filepath.Join(dir, task.Name+".go")
		if err := os.WriteFile(file, []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		args = append(args, file)
	}
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
