package harness

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLinesInAnyOrder(t *testing.T) {
	for _, largest := range []int64{3, largestAnswer} {
		answer := func(text string) string {
			path := filepath.Join(t.TempDir(), "output")
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			got, err := linesInAnyOrder(largest)(t.Context(), path)
			if err != nil {
				t.Fatal(err)
			}
			return string(got)
		}
		for text, same := range map[string]bool{"b\na\na\n": true, "a\nb\na": true, "a\nb\nb\n": false, "a\nb\n": false, "aa\nb\n": false} {
			if (answer(text) == answer("a\na\nb\n")) != same {
				t.Errorf("with a limit of %d, %q is the same: want %v", largest, text, same)
			}
		}
	}
}
