package main

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/harness/cli"
	"github.com/bulkbench/bulkbench/harness/suite"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bench": main})
}

func run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer, args []string) int {
	return cli.Run(ctx, suite.Tasks(), stdin, stdout, stderr, args)
}

// TestScripts runs testdata/script/*.txtar. Besides testscript's own, a script has
// $SAMPLES with the condition [samples], and the command `status N PROGRAM ARG...`.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", samples.Dir())
			// Each script gets a cache folder of its own.
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			// The race detector would wait a second at each exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "samples" {
				return false, errors.New("unknown condition")
			}
			return samples.Dir() != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": wantStatus},
	})
}

func wantStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
