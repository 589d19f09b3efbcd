package spill_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/internal/spill"
)

func TestFileHoldsBytesAndHasNoName(t *testing.T) {
	dir := &spill.Dir{Path: t.TempDir(), Capacity: 10}
	for range 2 { // closing gives the space back
		file, err := dir.Create()
		if err != nil {
			t.Fatal(err)
		}
		file.Reserve(3)
		offset, err := file.Append([]byte("spilled"))
		if offset != 3 || err != nil {
			t.Fatalf("Append = %d, %v", offset, err)
		}
		got := make([]byte, 7)
		if _, err := file.ReadAt(got, offset); err != nil || string(got) != "spilled" {
			t.Errorf("read back %q, %v", got, err)
		}
		if names, _ := os.ReadDir(dir.Path); len(names) > 0 && runtime.GOOS != "windows" {
			t.Errorf("kill -9 would leave %v", names)
		}
		file.Close()
	}
	if dir.Peak() != 10 {
		t.Errorf("Peak = %d, want 10", dir.Peak())
	}
}

func TestErrorsNameFolderAndRemedy(t *testing.T) {
	missing := &spill.Dir{Path: filepath.Join(t.TempDir(), "missing")}
	if _, err := missing.Create(); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), missing.Path) {
		t.Errorf("missing folder: %v", err)
	}
	file, err := (&spill.Dir{Path: t.TempDir(), Capacity: 1}).Create()
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.Append([]byte("ab")); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "TempDir") {
		t.Errorf("full disk: %v", err)
	}
}
