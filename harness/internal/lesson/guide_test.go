package lesson

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const useNewStrategy = `package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupmax"
)

func main() {
	input := blocks.Stream("example", strings.NewReader("k,v\na,1\nb,2\na,3\n"))
	result, err := groupmax.Run(context.Background(), input, groupmax.Options{Key: "k", Value: "v", Strategy: "table=rowlock"})
	if err != nil {
		panic(err)
	}
	fmt.Print(result.Rows[0].Text, " ", result.Rows[1].Text)
}
`

// The guide's steps are laid over the source, which stays as it is.
func TestGuideToAddingAStrategy(t *testing.T) {
	root, err := filepath.Abs(repository)
	must(t, err)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		must(t, err)
		return string(data)
	}
	write := func(name, content string) string {
		path := filepath.Join(t.TempDir(), filepath.Base(name))
		must(t, os.WriteFile(path, []byte(content), 0o666))
		return path
	}

	replaced := map[string]string{}
	for lines := strings.Split(read("docs/adding-a-strategy.md"), "\n"); len(lines) > 0; {
		part, length, err := parsePart(lines)
		must(t, err)
		lines = lines[length:]
		if code, ok := part.(Code); ok && code.File != "" {
			content := strings.Join(code.Lines, "\n")
			if code.Language == "diff" {
				context, added := code.Lines[0][1:], code.Lines[1][1:]
				content = strings.Replace(read(code.File), context, context+"\n"+added, 1)
			}
			replaced[filepath.Join(root, code.File)] = write(code.File, content)
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	must(t, err)

	run := exec.CommandContext(t.Context(), "go", "run", "-overlay", write("overlay.json", string(overlay)), write("main.go", useNewStrategy))
	if out, err := run.CombinedOutput(); err != nil || string(out) != "a,3 b,2" {
		t.Errorf("%v\n%s", err, out)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
