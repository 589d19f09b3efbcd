package lessons

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestTheLecturesShowWholeProgramsThatCountRight(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", dir, "./programs/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// One input ends on a block's edge, and one does not. Each line holds the word once.
	inputs := map[string]int{}
	for _, lines := range []int{1, 1 << 18, 300_001} {
		path := filepath.Join(dir, strconv.Itoa(lines))
		if err := os.WriteFile(path, bytes.Repeat([]byte("a pea b\n"), lines), 0o666); err != nil {
			t.Fatal(err)
		}
		inputs[path] = lines
	}
	for axis, lecture := range Lectures() {
		sources, _ := filepath.Glob("programs/" + axis + "-*/main.go")
		if len(sources) < 2 {
			t.Errorf("%s has %d programs", axis, len(sources))
		}
		for _, path := range sources {
			source, err := os.ReadFile(path)
			if err != nil || !strings.Contains(lecture, string(source)) || bytes.Count(source, []byte("\n")) > 40 {
				t.Errorf("%s must stand whole in its lecture, in 40 lines at most (%v)", path, err)
			}
			for input, want := range inputs {
				out, err := exec.CommandContext(t.Context(), filepath.Join(dir, filepath.Base(filepath.Dir(path))), input, "pea").CombinedOutput()
				if err != nil || string(out) != fmt.Sprintln(want) {
					t.Errorf("%s printed %q (%v), want %d", path, out, err, want)
				}
			}
		}
	}
}
