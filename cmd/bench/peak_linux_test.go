package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// peakOf returns the most memory that the kernel saw a task hold. The process
// is still alive while its output is read, so that must be more than a pipe holds.
func peakOf(t *testing.T, input []byte, args ...string) (peak int64) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bench", slices.Concat([]string{"do"}, args, []string{"--temp-dir", t.TempDir()})...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), t.Output()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = io.CopyN(io.Discard, out, 1)
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, scanErr := fmt.Sscan(line, &peak)
	_, _ = io.Copy(io.Discard, out)
	if err := cmd.Wait(); err != nil || scanErr != nil {
		t.Fatal(args, err, scanErr)
	}
	return peak << 10
}

func skipUnderRaceDetector(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs several times the memory")
	}
}
