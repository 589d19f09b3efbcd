package record

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// Saving a stored run again gives the same bytes only if reading it lost nothing.
func TestStoredRunsOpenWhole(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("..", "..", "results", "*", FileName))
	paths = append(paths, filepath.Join("testdata", "9b9912a", FileName)) // as the first release wrote it
	for _, path := range paths {
		run, err := Read(filepath.Dir(path))
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		if err := run.Save(dir); err != nil {
			t.Fatal(err)
		}
		stored, _ := os.ReadFile(path)
		if again, err := os.ReadFile(filepath.Join(dir, FileName)); err != nil || !bytes.Equal(again, stored) {
			t.Errorf("%s does not survive being read and saved (%v)", path, err)
		}
	}
}
