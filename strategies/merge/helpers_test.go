package merge_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/bulkbench/bulkbench/strategies/merge"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eachStrategy runs test for every strategy that this system has and whose name contains pattern.
func eachStrategy(t *testing.T, pattern string, test func(t *testing.T, strategy string)) {
	for _, strategy := range merge.Strategies().All() {
		if _, err := merge.Strategies().Parse(strategy); err == nil && strings.Contains(strategy, pattern) {
			t.Run(strategy, func(t *testing.T) { test(t, strategy) })
		}
	}
}

// writeTree makes a folder from pairs of path and text.
func writeTree(t testing.TB, pairs ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(pair[1]), 0o666))
	}
	return dir
}

// writeFiles makes a folder with 1.csv, 2.csv and so on.
func writeFiles(t testing.TB, texts ...string) string {
	var pairs []string
	for i, text := range texts {
		pairs = append(pairs, fmt.Sprintf("%d.csv", i+1), text)
	}
	return writeTree(t, pairs...)
}

// readTree returns pairs of path and text, hidden files included.
func readTree(t *testing.T, dir string) (pairs []string) {
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		pairs = append(pairs, path, string(text))
		return err
	}))
	return pairs
}

func wantTree(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got := readTree(t, dir); !slices.Equal(got, want) {
		t.Errorf("the folder holds %.80q, want %.80q", got, want)
	}
}

func mergeToText(t *testing.T, opts merge.Options, paths ...string) (string, merge.Result, error) {
	var out bytes.Buffer
	result, err := merge.ToWriter(t.Context(), paths, &out, opts)
	return out.String(), result, err
}

func parse(t testing.TB, text string, delimiter rune) [][]string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = delimiter
	rows, err := reader.ReadAll()
	must(t, err)
	return rows
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// numberedRows returns rows of two fields that no other call with another name returns.
func numberedRows(name string, size int) string {
	var rows []byte
	for i := 0; len(rows) < size; i++ {
		rows = fmt.Appendf(rows, "%s,%0200d\n", name, i)
	}
	return string(rows)
}

type writerFunc func(p []byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// mergeThroughFile is mergeToText by way of a file, which the strategies that copy in the kernel need.
func mergeThroughFile(t *testing.T, opts merge.Options, paths ...string) (string, merge.Result, error) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	must(t, err)
	defer file.Close()
	result, err := merge.ToWriter(t.Context(), paths, file, opts)
	text, readErr := os.ReadFile(file.Name())
	must(t, readErr)
	return string(text), result, err
}

func seesRows(strategy string) bool {
	return !strings.Contains(strategy, "sendfile") && !strings.Contains(strategy, "copy_file_range")
}
