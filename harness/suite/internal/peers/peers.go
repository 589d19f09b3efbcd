// Package peers sets up the tools that several tasks race against.
package peers

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
)

// Of is the row of a tool that runs with these arguments, or that says how to install it.
func Of(ctx context.Context, tool peer.Tool, args ...string) harness.Peer {
	found, err := tool.Find(ctx)
	if err != nil {
		return harness.Peer{Name: tool.Name, Missing: err.Error()}
	}
	return harness.Peer{Name: tool.Name, Version: found.Version, Command: append([]string{found.Path}, args...)}
}

// DuckDB runs SQL, without the user's settings, and prints CSV without a header.
func DuckDB(ctx context.Context, threads int, sql string) harness.Peer {
	return Of(ctx, peer.DuckDB, "-init", os.DevNull, "-bail", "-csv", "-noheader",
		"-c", fmt.Sprintf("SET threads=%d;\n%s", threads, sql))
}

// DuckDBPath quotes a path as an SQL string that DuckDB does not take for a pattern.
func DuckDBPath(path string) string {
	return "'" + strings.NewReplacer("'", "''", "[", "[[]", "*", "[*]", "?", "[?]").Replace(path) + "'"
}

// Polars runs Python that has pl and sys imported, and finds args in sys.argv.
func Polars(ctx context.Context, threads int, python string, args ...string) harness.Peer {
	p := Of(ctx, peer.Polars, append([]string{"-c", "import sys, polars as pl\n" + python}, args...)...)
	p.Env = []string{fmt.Sprint("POLARS_MAX_THREADS=", threads)}
	return p
}
