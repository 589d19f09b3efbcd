package engines

import (
	"context"
	"fmt"
	"strconv"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/peer"
)

// polars gives the source's expression the input as "files".
func (in Input) polars(ctx context.Context, source string, q Query) harness.Peer {
	files := "sys.argv[1:]"
	if in.Pipe {
		files = "sys.stdin.buffer.read()"
	}
	script := fmt.Sprintf(`import sys, polars as pl
files = %s
source = %s
%s
result.collect(engine="streaming").write_csv(sys.stdout.buffer, include_header=False)`, files, source, q.Polars)
	p := peer.Polars.Entry(ctx, append([]string{"-c", script}, in.Paths...)...)
	p.Env = []string{fmt.Sprint("POLARS_MAX_THREADS=", cases.Threads(in.Params))}
	return p
}

// PythonString quotes text for a query. Python reads Go's escapes.
func PythonString(text string) string { return strconv.QuoteToASCII(text) }

func (t Table) polarsSource() string {
	quote, skip, ragged := "None", t.Skip, ""
	if t.Quotes {
		quote = `'"'`
	}
	if t.Header {
		skip++ // The schema names the columns.
	}
	if t.Wider {
		ragged = "truncate_ragged_lines=True, "
	}
	return fmt.Sprintf("pl.scan_csv(files, glob=False, has_header=False, skip_lines=%d, separator=%s, quote_char=%s, %sschema={%s})",
		skip, PythonString(string(rune(t.Delimiter))), quote, ragged,
		t.schema("%q: pl.%s", "String", "String", "Int64", "Float64"))
}
