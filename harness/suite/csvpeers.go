package suite

import (
	"context"
	"fmt"
	"strings"

	"github.com/bulkbench/bulkbench/harness"
)

// peers sets DuckDB and Polars to run a query on the table "input", and to print
// CSV without a header; Polars prints the frame "result". Both are told all that
// speeds them up: the dialect, the columns' types, and whether there are quotes.
func (in csvInput) peers(ctx context.Context, sql, python string) []harness.Peer {
	return []harness.Peer{
		duckDBPeer(ctx, in.threads, in.duckDBView()+sql),
		polarsPeer(ctx, in.threads, in.polarsScan()+python+
			"\nresult.collect(engine='streaming').write_csv(sys.stdout.buffer, include_header=False)", in.Path),
	}
}

func (in csvInput) hasQuotes() bool { return in.form.Quoted || in.form.LineBreaks }

// schema maps each column to one of a peer's types, in the notation that SQL and Python share.
func (l csvLayout) schema(text, integer, decimal string) string {
	columns := make([]string, len(l.columns))
	for i, name := range l.columns {
		kind := text
		switch {
		case name == l.value && l.decimals:
			kind = decimal
		case name == l.value:
			kind = integer
		}
		columns[i] = fmt.Sprintf("'%s': %s", name, kind)
	}
	return "{" + strings.Join(columns, ", ") + "}"
}

func (in csvInput) duckDBView() string {
	path, quote := in.Path, ""
	if in.pipe {
		path = "/dev/stdin"
	}
	if in.hasQuotes() {
		quote = `"`
	}
	// Its buffers are 32 MB by default; smaller ones stay in the processor's cache.
	return fmt.Sprintf("CREATE TEMP VIEW input AS FROM read_csv(%s, auto_detect=false, header=%t, delim='%c', "+
		"quote='%s', escape='%[4]s', buffer_size=4000000, columns=%s);\n",
		duckDBPath(path), in.header, in.delimiter, quote, in.schema("'VARCHAR'", "'BIGINT'", "'DOUBLE'"))
}

func (in csvInput) polarsScan() string {
	source, header, quote := "sys.argv[1]", "False", "None"
	if in.pipe {
		source = "sys.stdin.buffer.read()"
	}
	if in.header {
		header = "True"
	}
	if in.hasQuotes() {
		quote = `'"'`
	}
	return fmt.Sprintf("input = pl.scan_csv(%s, glob=False, has_header=%s, separator='%c', quote_char=%s, schema=%s)\n",
		source, header, in.delimiter, quote, in.schema("pl.String", "pl.Int64", "pl.Float64"))
}
