package groupby

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

// flagsOf spells a question for `bench do groupby`.
func flagsOf(q datagen.Question) (flags []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			flags = append(flags, "--"+flag+"="+value)
		}
	}
	add("key", q.Keys...)
	add("where", q.Where...)
	add("agg", q.Aggregates...)
	if q.Top > 0 {
		add("top", strconv.Itoa(q.Top))
	}
	return flags
}

// ask gives a workload its question and right answer, and returns that question for the engines.
func ask(in cases.Input, w *harness.Workload, q datagen.Question, use useColumn) (query engines.Query, err error) {
	w.Args = append(w.Args, flagsOf(q)...)
	if w.Want, err = in.Answer(q.Answer); err != nil {
		return query, err
	}
	return translate(q, use)
}

// askOfTable is [ask] with the peers, for a CSV file.
func askOfTable(ctx context.Context, in cases.Input, w *harness.Workload, q datagen.Question, table engines.Table) error {
	query, err := ask(in, w, q, func(name string, as engines.Type) (*engines.Column, error) {
		i := table.Position(name)
		if position, err := strconv.Atoi(name); err == nil {
			i = position - 1
		}
		table.Columns[i].Type = as
		return &table.Columns[i], nil
	})
	w.Peers = table.Peers(ctx, query, check(w, q))
	return err
}

func prepareReadings(ctx context.Context, in cases.Input, w *harness.Workload) error {
	r := in.Spec.(datagen.Readings)
	table := engines.GeneratedTable(in, r.Form, r.Columns(), nil)
	table.Delimiter, table.Header = ';', false
	w.Args = append(w.Args, "--no-header")
	if in.Plain() {
		w.Naive, w.NaiveAnswer = []string{in.Path}, check(w, datagen.ByStation)
	}
	return askOfTable(ctx, in, w, datagen.ByStation, table)
}

func prepareOrders(q datagen.Question) csvcase.Prepare {
	return func(ctx context.Context, in cases.Input, w *harness.Workload) error {
		sales := in.Spec.(datagen.Sales)
		return askOfTable(ctx, in, w, q, engines.GeneratedTable(in, sales.Form, sales.Columns(), nil))
	}
}

// logColumn finds a column that a log's source has made, under the last part of its name.
func logColumn(name string, as engines.Type) (*engines.Column, error) {
	return &engines.Column{Name: name[strings.LastIndexByte(name, '.')+1:], Type: as}, nil
}

// prepareCombined has the engines cut a line at its spaces. That is their
// quickest way, and is right as long as every request line is well formed.
func prepareCombined(ctx context.Context, in cases.Input, w *harness.Workload) error {
	w.Args = append(w.Args, "--format=combined")
	query, err := ask(in, w, datagen.ErrorsByPath, logColumn)
	words := engines.GeneratedTable(in, datagen.Form{}, strings.Fields("ip identity user time zone method target protocol status"),
		map[string]engines.Type{"target": engines.Text, "status": engines.Integer})
	words.Delimiter, words.Header, words.Wider = ' ', false, true
	from := words.Sources()
	from.DuckDB = "SELECT split_part(target, '?', 1) AS path, status FROM (" + from.DuckDB + ")"
	from.Polars += `.with_columns(path=pl.col("target").str.split_exact("?", 0).struct.field("field_0"))`
	from.ClickHouse = "SELECT substringIndex(target, '?', 1) AS path, status FROM (" + from.ClickHouse + ")"
	w.Peers = words.PeersOn(ctx, from, query, check(w, datagen.ErrorsByPath))
	return err
}

func prepareJSON(ctx context.Context, in cases.Input, w *harness.Workload) error {
	w.Args = append(w.Args, "--format=json")
	query, err := ask(in, w, datagen.RequestsByPath, logColumn)
	lines, agrees := engines.Generated(in), check(w, datagen.RequestsByPath)
	w.Peers = lines.PeersOn(ctx, engines.Sources{
		DuckDB:     "SELECT request.path FROM read_json(" + lines.DuckDBFiles() + ", format='newline_delimited', columns={request: 'STRUCT(path VARCHAR)'})",
		Polars:     `pl.scan_ndjson([open(f, "rb") for f in files], schema={"request": pl.Struct({"path": pl.String})}).unnest("request")`,
		ClickHouse: "SELECT request.path AS path FROM " + lines.ClickHouseFile("JSONEachRow", "request Tuple(path String)"),
	}, query, agrees)

	// This function takes the first "path": on a line, at any depth, and checks nothing.
	unchecked := lines.PeersOn(ctx, engines.Sources{ClickHouse: "SELECT simpleJSONExtractString(line, 'path') AS path FROM " + lines.ClickHouseLines()},
		engines.Query{ClickHouse: query.ClickHouse}, agrees)[0]
	unchecked.Name += "-substring"
	w.Peers = append(w.Peers, unchecked)
	return err
}

func ownPeers(r harness.Request) cases.Peers {
	return engines.OwnPeers(func(ctx context.Context, w *harness.Workload, p harness.Params) ([]harness.Peer, error) {
		flags := cases.Flags(r)
		q := datagen.Question{Keys: flags["key"], Where: flags["where"], Aggregates: flags["agg"], Top: flags.Number("top")}
		if len(q.Aggregates) == 0 {
			q.Aggregates = []string{"count"}
		}
		table, err := engines.NewOwnTable(ctx, r, p, q.Keys, "key", "where", "agg", "top")
		if err != nil {
			return nil, err
		}
		query, err := translate(q, table.Use)
		return table.Peers(ctx, query, check(w, q)), err
	})
}

// check takes an engine's floating-point sums and means for right if they are close.
func check(w *harness.Workload, q datagen.Question) harness.AnswerFunc {
	return cases.Accept("groupby", w, func(got, want []byte) error { return sameGroups(got, want, len(q.Keys)) })
}

func sameGroups(got, want []byte, keys int) error {
	gotRows, err := engines.Rows(got)
	if err != nil {
		return err
	}
	wantRows, err := engines.Rows(want)
	if err != nil {
		return err
	}
	return engines.Compare(gotRows, wantRows[1:], func(got, want []string) bool {
		return len(got) == len(want) && slices.Equal(got[:keys], want[:keys]) && slices.EqualFunc(got[keys:], want[keys:], nearlyEqual)
	})
}

// nearlyEqual takes an empty aggregate for zero, which is Polars' sum of no values.
func nearlyEqual(got, want string) bool {
	a, aErr := strconv.ParseFloat(cmp.Or(got, "0"), 64)
	b, bErr := strconv.ParseFloat(cmp.Or(want, "0"), 64)
	return aErr == nil && bErr == nil && math.Abs(a-b) <= 1e-10*max(1, math.Abs(b))
}
