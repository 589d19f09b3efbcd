package suite

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
)

// peerOf is the row of a tool that runs with these arguments, or that says how to install it.
func peerOf(ctx context.Context, tool peer.Tool, args ...string) harness.Peer {
	found, err := tool.Find(ctx)
	if err != nil {
		return harness.Peer{Name: tool.Name, Missing: err.Error()}
	}
	return harness.Peer{Name: tool.Name, Version: found.Version, Command: append([]string{found.Path}, args...)}
}

// duckDBPeer runs SQL, without the user's settings, and prints CSV without a header.
func duckDBPeer(ctx context.Context, threads int, sql string) harness.Peer {
	return peerOf(ctx, peer.DuckDB, "-init", os.DevNull, "-bail", "-csv", "-noheader",
		"-c", fmt.Sprintf("SET threads=%d;\n%s", threads, sql))
}

// duckDBPath quotes a path as an SQL string that DuckDB does not take for a pattern.
func duckDBPath(path string) string {
	return "'" + strings.NewReplacer("'", "''", "[", "[[]", "*", "[*]", "?", "[?]").Replace(path) + "'"
}

// polarsPeer runs Python that has pl and sys imported, and finds args in sys.argv.
func polarsPeer(ctx context.Context, threads int, python string, args ...string) harness.Peer {
	p := peerOf(ctx, peer.Polars, append([]string{"-c", "import sys, polars as pl\n" + python}, args...)...)
	p.Env = []string{fmt.Sprint("POLARS_MAX_THREADS=", threads)}
	return p
}
