package engines

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/peer"
)

// duckDB has three rows under a cap on memory. Some of its memory escapes its own limit,
// so its manual advises a lower one, and then fewer threads.
func (in Input) duckDB(ctx context.Context, source string, q Query) []harness.Peer {
	entry := func(suffix string, threads int, memory int64) harness.Peer {
		settings := fmt.Sprintf("SET threads=%d; SET preserve_insertion_order=%t;", threads, q.InOrder)
		if memory > 0 {
			settings += fmt.Sprintf(" SET memory_limit='%dB';", memory)
		}
		p := peer.DuckDB.Entry(ctx, "-init", os.DevNull, "-bail", "-csv", "-noheader", "-nullvalue", "",
			"-c", fmt.Sprintf("%s\nCREATE TEMP VIEW source AS %s;\n%s", settings, source, q.DuckDB))
		p.Name += suffix
		return p
	}
	threads, memory := cases.Threads(in.Params), in.Params.Memory
	peers := []harness.Peer{entry("", threads, memory*3/4)}
	if memory > 0 {
		peers = append(peers, entry("-half-limit", threads, memory/2), entry("-one-thread", 1, memory/2))
	}
	return peers
}

// DuckDBString quotes text for a query.
func DuckDBString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// DuckDBFiles is the list of the input's paths, written so that none is taken for a pattern.
func (in Input) DuckDBFiles() string {
	if in.Pipe {
		return "'/dev/stdin'"
	}
	literal := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")
	var paths []string
	for _, path := range in.Paths {
		paths = append(paths, DuckDBString(literal.Replace(path)))
	}
	return "[" + strings.Join(paths, ", ") + "]"
}

func (t Table) duckDBSource() string {
	quote, strict := "", ""
	if t.Quotes {
		quote = `"`
	}
	if t.Wider {
		strict = "strict_mode=false, "
	}
	// Its buffers are 32 MB by default; smaller ones stay in the processor's cache.
	return fmt.Sprintf("FROM read_csv(%s, auto_detect=false, hive_partitioning=false, skip=%d, header=%t, delim=%s, "+
		"quote='%s', escape='%[5]s', %sbuffer_size=4000000, columns={%s})",
		t.DuckDBFiles(), t.Skip, t.Header, DuckDBString(string(rune(t.Delimiter))), quote, strict,
		t.schema("'%s': '%s'", "VARCHAR", "VARCHAR", "BIGINT", "DOUBLE"))
}
