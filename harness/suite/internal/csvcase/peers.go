package csvcase

import (
	"context"
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/peers"
)

// Peers sets DuckDB and Polars to run a query on the table "input", and to print
// CSV without a header; Polars prints the frame "result". Both are told all that
// speeds them up: the dialect, the columns' types, and whether there are quotes.
func (in Input) Peers(ctx context.Context, sql, python string) []harness.Peer {
	return []harness.Peer{
		peers.DuckDB(ctx, in.Threads, in.duckDBView()+sql),
		peers.Polars(ctx, in.Threads, in.polarsScan()+python+
			"\nresult.collect(engine='streaming').write_csv(sys.stdout.buffer, include_header=False)", in.Path),
	}
}

func (in Input) hasQuotes() bool { return in.Form.Quoted || in.Form.LineBreaks }

// schema maps each column to one of a peer's types, in the notation that SQL and Python share.
func (l Layout) schema(text, integer, decimal string) string {
	columns := make([]string, len(l.Columns))
	for i, name := range l.Columns {
		kind := text
		switch {
		case name == l.Value && l.Decimals:
			kind = decimal
		case name == l.Value:
			kind = integer
		}
		columns[i] = fmt.Sprintf("'%s': %s", name, kind)
	}
	return "{" + strings.Join(columns, ", ") + "}"
}

func (in Input) duckDBView() string {
	path, quote := in.Path, ""
	if in.Pipe {
		path = "/dev/stdin"
	}
	if in.hasQuotes() {
		quote = `"`
	}
	// Its buffers are 32 MB by default; smaller ones stay in the processor's cache.
	return fmt.Sprintf("CREATE TEMP VIEW input AS FROM read_csv(%s, auto_detect=false, header=%t, delim='%c', "+
		"quote='%s', escape='%[4]s', buffer_size=4000000, columns=%s);\n",
		peers.DuckDBPath(path), in.Header, in.Delimiter, quote, in.schema("'VARCHAR'", "'BIGINT'", "'DOUBLE'"))
}

func (in Input) polarsScan() string {
	source, header, quote := "sys.argv[1]", "False", "None"
	if in.Pipe {
		source = "sys.stdin.buffer.read()"
	}
	if in.Header {
		header = "True"
	}
	if in.hasQuotes() {
		quote = `'"'`
	}
	return fmt.Sprintf("input = pl.scan_csv(%s, glob=False, has_header=%s, separator='%c', quote_char=%s, schema=%s)\n",
		source, header, in.Delimiter, quote, in.schema("pl.String", "pl.Int64", "pl.Float64"))
}
