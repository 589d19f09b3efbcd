package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// peakOfTopIP returns the most memory that the kernel saw topip hold. The process
// is still alive while its output is read, since that is more than a pipe holds.
func peakOfTopIP(t *testing.T, input []byte, args ...string) (peak int64) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bench", append([]string{"do", "topip", "-", "-k", "20000", "--temp-dir", t.TempDir()}, args...)...)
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

func TestTopIPKeepsToItsCap(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector needs several times the memory")
	}
	// As keys alone, these addresses are as large as the cap.
	const limit, lines = 64_000_000, 4_000_000
	var input []byte
	for i := range uint32(lines) {
		addr := [16]byte{1: 1}
		binary.BigEndian.PutUint32(addr[12:], i)
		input = append(netip.AddrFrom16(addr).AppendTo(input), '\n')
	}
	for _, args := range [][]string{{}, {"--delimiter", ","}, {"--workers", "64"}, {"--strategy", "count=sort"}, {"--strategy", "count=buckets"}} {
		if peak := peakOfTopIP(t, input, append(args, "--memory", "64MB")...); peak > limit {
			t.Errorf("%v: the peak was %d bytes", args, peak)
		}
	}
	if peak := peakOfTopIP(t, input); peak <= limit {
		t.Errorf("the input needs only %d bytes without the cap, so it does not test that", peak)
	}
}
