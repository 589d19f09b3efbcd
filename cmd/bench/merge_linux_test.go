package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// peakOfMerge returns the most memory that the kernel saw a merge hold. Each device has a large file and many small ones.
func peakOfMerge(t *testing.T, devices, largeBytes int, strategy string) (peak int64) {
	t.Helper()
	row, first := strings.Repeat("0123456789", 10)+",1\n", t.TempDir()
	root := filepath.Join(t.TempDir(), "root")
	err := errors.Join(os.Mkdir(root, 0o777), os.WriteFile(filepath.Join(first, "large.csv"), []byte("a,b\n"+strings.Repeat(row, largeBytes/len(row))), 0o666))
	for i := range 20 {
		err = errors.Join(err, os.WriteFile(filepath.Join(first, fmt.Sprint(i, ".csv")), []byte("a,b\n"+row), 0o666))
	}
	for i := range devices {
		err = errors.Join(err, os.Symlink(first, filepath.Join(root, fmt.Sprint(i))))
	}
	cmd := exec.CommandContext(t.Context(), "bench", "do", "merge", "--each", root, "-o", t.TempDir(), "--workers", "2", "--strategy", strategy)
	cmd.Stderr = t.Output()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	// A process that has ended has no such line.
	for alive := true; alive; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		var line string
		if _, line, alive = strings.Cut(string(status), "VmHWM:"); alive {
			_, _ = fmt.Sscan(line, &peak)
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	return peak << 10
}

func TestMergesMemoryDoesNotFollowItsInput(t *testing.T) {
	const allowed = 20 << 20
	small := peakOfMerge(t, 4, 8<<20, "")
	if grown := peakOfMerge(t, 2, 64<<20, "") - small; grown > allowed {
		t.Errorf("with larger files the peak grew by %d bytes", grown)
	}
	if grown := peakOfMerge(t, 200, 600<<10, "") - small; grown > allowed {
		t.Errorf("with more devices the peak grew by %d bytes", grown)
	}
	if peakOfMerge(t, 2, 64<<20, "copy=mmap")-small <= allowed {
		t.Error("the measure does not see copy=mmap hold its files")
	}
}
