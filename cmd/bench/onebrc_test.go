package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestExampleOneBRC(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "in.txt"), []byte("Oslo;-3.5\nAbéché;29.4\nOslo;12.0\nOslo;0.1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, want := buildExample(t, "onebrc", dir)("in.txt"), "Abéché=29.4/29.4/29.4\nOslo=-3.5/2.9/12.0\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
