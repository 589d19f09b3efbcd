package suite

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bulkbench/bulkbench/harness"
)

// The smoke run checks the peers on the usual cases. These are the shapes for which they are told something else.
func TestPeersGiveTheRightAnswersOnOtherShapes(t *testing.T) {
	shapes := map[string][]string{
		"groupby":  {"top-orders", "long-keys", "line-breaks", "crlf", "very-wide", "zstd", "pipe", "long-names", "mixed-scales"},
		"groupmax": {"line-breaks", "short-quoted", "pipe", "crlf"},
		"ticks":    {"gzip"},
		"topip":    {"mixed-log", "line-breaks", "crlf", "pipe"},
	}
	for _, task := range Tasks() {
		for _, c := range task.Shapes(harness.Request{Scale: harness.Smoke}) {
			if !slices.Contains(shapes[task.Name], c.Name) {
				continue
			}
			env := &harness.Env{DataDir: filepath.Join(t.TempDir(), "it's [数据]")}
			w, err := c.Open(t.Context(), env, harness.Params{Size: 500e3, Keys: 20})
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range slices.DeleteFunc(w.Peers, func(p harness.Peer) bool { return p.On != "" }) {
				t.Run(task.Name+"/"+c.Name+"/"+p.Name, func(t *testing.T) {
					if got, err := answerOf(t, w, p); err != nil || !bytes.Equal(got, w.Want) {
						t.Errorf("got %.200q, %v; want %.200q", got, err, w.Want)
					}
				})
			}
		}
	}
}

func answerOf(t *testing.T, w *harness.Workload, p harness.Peer) ([]byte, error) {
	if p.Missing != "" && os.Getenv("CI") == "true" {
		t.Fatal(p.Missing)
	} else if p.Missing != "" {
		t.Skip(p.Missing)
	}
	input, err := os.Open(w.Inputs[0])
	if err != nil {
		return nil, err
	}
	defer input.Close()
	cmd := exec.CommandContext(t.Context(), p.Command[0], p.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), p.Env...), t.Output()
	if w.Pipe {
		cmd.Stdin = io.MultiReader(input) // Anything but a file is fed through a pipe.
	} else if p.Stdin != "" {
		cmd.Stdin = input
	}
	printed, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	output := filepath.Join(t.TempDir(), "output")
	if err := os.WriteFile(output, printed, 0o666); err != nil {
		return nil, err
	}
	return p.Answer(t.Context(), output)
}
