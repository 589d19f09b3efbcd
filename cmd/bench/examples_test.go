package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/record"
)

// buildExample builds a program of docs/examples, and returns the function that runs it in dir.
func buildExample(t *testing.T, name, dir string) func(args ...string) string {
	program := filepath.Join(t.TempDir(), name+".exe")
	build := exec.CommandContext(t.Context(), "go", "build", "-C", "../../docs/examples", "-o", program, "./"+name)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, out)
		}
		return string(out)
	}
}

func TestExampleOwnTask(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	owntask := buildExample(t, "owntask", dir)
	owntask("gen", "lines", "--rows", "1000", "-o", "numbers.txt")
	if got := owntask("do", "lines", "numbers.txt"); got != "1000\n" {
		t.Errorf("it counts %q lines, want 1000", got)
	}

	owntask("all", "--scale", "smoke", "--count", "3", "--out", "run", "--data-dir", "data")
	run, err := record.Read(filepath.Join(dir, "run"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"count=scanner", "count=chunks"} {
		if r := run.Tasks[0].Cases[0].Result(name); r.Outcome != record.OK || len(r.Samples) != 3 {
			t.Errorf("%s is %s with %d samples", name, r.Outcome, len(r.Samples))
		}
	}
	if page, err := os.ReadFile(filepath.Join(dir, "run", "report.html")); !strings.Contains(string(page), "scanner") {
		t.Errorf("the report does not show the strategies (%v)", err)
	}
}
