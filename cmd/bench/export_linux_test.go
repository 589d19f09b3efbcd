package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// peakOfExport returns the most memory that the kernel saw an export of so many rows of 1,000 bytes hold.
func peakOfExport(t *testing.T, u database.URL, rows, strategy string) (peak int64) {
	t.Helper()
	query := "SELECT v.n, '" + strings.Repeat("0123456789", 100) + "' AS filler FROM t v, t w, t x, t y, t z, t last LIMIT " + rows
	cmd := exec.CommandContext(t.Context(), "bench", "do", "export", "--db", u.Reveal(), "--query", query, "--strategy", strategy, "--workers", "2", "-o", "-")
	cmd.Stderr = t.Output()
	zip, _ := cmd.StdoutPipe()
	err := cmd.Start()
	// The process cannot end before its last pipeful is read.
	for ; err == nil; _, err = io.CopyN(io.Discard, zip, 4096) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		if _, line, alive := strings.Cut(string(status), "VmHWM:"); alive {
			_, _ = fmt.Sscan(line, &peak)
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	return peak << 10
}

func TestExportsMemoryDoesNotFollowItsRows(t *testing.T) {
	const few, many, allowed = "40000", "160000", 40 << 20 // The extra rows hold three times as much.
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, "CREATE TABLE t (n integer)", "INSERT INTO t VALUES (0), (1), (2), (3), (4), (5), (6), (7)")
		growth := func(strategy string) int64 {
			return peakOfExport(t, u, many, strategy) - peakOfExport(t, u, few, strategy)
		}
		if grown := growth(""); grown > allowed {
			t.Errorf("the peak grew by %d bytes", grown)
		}
		if u.Dialect == database.SQLite && growth("fetch=memory") <= allowed {
			t.Error("the measure does not see fetch=memory grow")
		}
	})
}
