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
	"github.com/bulkbench/bulkbench/harness/suite/groupmax"
	"github.com/bulkbench/bulkbench/harness/suite/ticks"
)

func TestCSVPeersGiveTheRightAnswers(t *testing.T) {
	shape := func(task harness.Task, name string) harness.Case {
		shapes := task.Shapes(harness.Request{Scale: harness.Smoke})
		return shapes[slices.IndexFunc(shapes, func(c harness.Case) bool { return c.Name == name })]
	}
	for name, c := range map[string]harness.Case{
		"line-breaks": shape(groupmax.Task(), "line-breaks"),
		"short":       shape(groupmax.Task(), "short-quoted"),
		"pipe":        shape(groupmax.Task(), "pipe"),
		"ticks":       shape(ticks.Task(), "gzip"),
	} {
		env := &harness.Env{DataDir: filepath.Join(t.TempDir(), "it's [数据]")}
		w, err := c.Open(t.Context(), env, harness.Params{Size: 500e3, Keys: 20})
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range w.Peers {
			t.Run(name+"/"+p.Name, func(t *testing.T) {
				if p.Missing != "" {
					t.Skip(p.Missing)
				}
				if got, err := csvPeerAnswer(t, w, p); err != nil || !bytes.Equal(got, w.Want) {
					t.Errorf("got %.200q, %v; want %.200q", got, err, w.Want)
				}
			})
		}
	}
}

func csvPeerAnswer(t *testing.T, w *harness.Workload, p harness.Peer) ([]byte, error) {
	input, err := os.Open(w.Inputs[0])
	if err != nil {
		return nil, err
	}
	defer input.Close()
	cmd := exec.CommandContext(t.Context(), p.Command[0], p.Command[1:]...)
	cmd.Stderr = t.Output()
	if w.Pipe {
		cmd.Stdin = io.MultiReader(input) // Anything but a file is fed through a pipe.
	}
	printed, err := cmd.Output()
	if err != nil || p.Answer == nil {
		return printed, err
	}
	output := filepath.Join(t.TempDir(), "output")
	if err := os.WriteFile(output, printed, 0o666); err != nil {
		return nil, err
	}
	return p.Answer(t.Context(), output)
}
