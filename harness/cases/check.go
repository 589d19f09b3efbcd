package cases

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/bulkbench/bulkbench/harness"
)

// Accept returns the check of a contender that prints the answer in its own way: with ties in
// another order, say. agrees compares its output with the right answer. That is w.Want or, on the
// user's own data, what the task's default strategy prints, which the harness checks in its turn.
func Accept(task string, w *harness.Workload, agrees func(got, want []byte) error) harness.AnswerFunc {
	var want []byte
	return func(ctx context.Context, output string) ([]byte, error) {
		got, err := os.ReadFile(output)
		if err == nil && want == nil {
			want, err = rightAnswer(ctx, task, w)
		}
		if err != nil {
			return nil, err
		}
		return want, agrees(got, want)
	}
}

func rightAnswer(ctx context.Context, task string, w *harness.Workload) ([]byte, error) {
	if w.Want != nil {
		return w.Want, nil
	}
	bench, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, bench, slices.Concat([]string{"do", task}, w.Args)...)
	cmd.Stderr = &stderr
	want, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the default strategy gave no answer to compare with: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return want, nil
}
