package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness/suite"
)

func buildProgram(t *testing.T, source string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// check runs `bench check` in a folder of its own, and returns what it prints and the levels that fail.
func check(t *testing.T, task string, program []string, flags ...string) (printed string, failed []string) {
	t.Helper()
	args := []string{"check", task, "--scale=smoke", "--data-dir=data", "--cmd", shellquote.Join(program...) + " {input}"}
	cmd := exec.CommandContext(t.Context(), "bench", append(args, flags...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), "GORACE=atexit_sleep_ms=0"), t.Output()
	out, err := cmd.Output()
	for _, match := range regexp.MustCompile(`(?m)^FAIL  ([a-z ]+):`).FindAllSubmatch(out, -1) {
		failed = append(failed, string(match[1]))
	}
	if exit, _ := errors.AsType[*exec.ExitError](err); (err == nil) != (failed == nil) || err != nil && (exit == nil || exit.ExitCode() != 1) {
		t.Fatalf("%v after\n%s", err, out)
	}
	return string(out), failed
}

func TestEachLevelCatchesItsMistake(t *testing.T) {
	student := buildProgram(t, "./testdata/student")
	for _, task := range suite.Tasks() {
		if task.Exercise == nil {
			continue
		}
		t.Run(task.Name, func(t *testing.T) {
			t.Parallel()
			if printed, failed := check(t, task.Name, []string{student, task.Name, "none"}); failed != nil || !strings.Contains(printed, "Your program") {
				t.Errorf("a right program got\n%s", printed)
			}
			for _, level := range task.Exercise.Levels {
				if level.Memory > 0 && runtime.GOOS != "linux" {
					continue
				}
				if printed, failed := check(t, task.Name, []string{student, task.Name, level.Name}, "--level", level.Name); !slices.Equal(failed, []string{level.Name}) {
					t.Errorf("the mistake of the level %q got\n%s", level.Name, printed)
				}
			}
		})
	}
}

func TestAFailureShowsTheSmallestInput(t *testing.T) {
	printed, _ := check(t, "topip", []string{buildProgram(t, "./testdata/student"), "topip", "ties"}, "--level", "ties")
	const want = `
      smallest failing input (17 bytes):
        10.0.0.1
        9.0.0.1
      expected:
        ip,count
        9.0.0.1,1
        10.0.0.1,1
      actual:
        ip,count
        10.0.0.1,1
        9.0.0.1,1
`
	if !strings.Contains(printed, want) {
		t.Errorf("got\n%s", printed)
	}
}

func TestStartersLeaveSomethingToMend(t *testing.T) {
	for _, c := range []struct{ lecture, task, level string }{
		{"read", "topip", "memory cap"}, {"table", "groupby", "quotes"}, {"fanout", "groupmax", "ties"},
	} {
		starter := buildProgram(t, "../../docs/lessons/starters/"+c.lecture)
		printed, failed := check(t, c.task, []string{starter}, "--level", "clean,"+c.level)
		if !slices.Equal(failed, []string{c.level}) && !strings.Contains(printed, "skip  ") {
			t.Errorf("the starter of %s got\n%s", c.lecture, printed)
		}
	}
}
