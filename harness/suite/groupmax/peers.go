package groupmax

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
)

func prepareWide(ctx context.Context, in cases.Input, w *harness.Workload) (err error) {
	const key, value = "InstrumentID", "Volume"
	w.Args = append(w.Args, "--key="+key, "--value="+value)
	if in.Plain() {
		w.Naive = []string{in.Path, key, value}
	}
	w.Peers = peers(ctx, w, csvcase.MarketTable(in, map[string]engines.Type{key: engines.Text, value: engines.Integer}), key, value, 0)
	w.Want, err = in.Answer(datagen.GroupmaxAnswer)
	return err
}

func prepareShort(ctx context.Context, in cases.Input, w *harness.Workload) (err error) {
	const key, value = "Name", "Value"
	m := in.Spec.(datagen.Measurements)
	table := engines.GeneratedTable(in, m.Form, m.Columns(), map[string]engines.Type{key: engines.Text, value: engines.Float})
	table.Delimiter, table.Header = ';', false
	w.Args = append(w.Args, "--no-header", "--key=1", "--value=2")
	w.Peers = peers(ctx, w, table, key, value, 0)
	w.Want, err = in.Answer(datagen.GroupmaxAnswer)
	return err
}

// peers print each key with its maximum, largest first, and only the first top unless that is zero.
// That is less than the winning rows, for which they would have to parse every column.
func peers(ctx context.Context, w *harness.Workload, table engines.Table, key, value string, top int) []harness.Peer {
	sql := fmt.Sprintf("SELECT %s, max(%s) AS most FROM source GROUP BY 1 HAVING most IS NOT NULL ORDER BY 2 DESC", key, value)
	python := fmt.Sprintf(`result = source.group_by(%q).agg(most=pl.max(%q)).drop_nulls("most").sort("most", descending=True)`, key, value)
	if top > 0 {
		sql, python = fmt.Sprintf("%s LIMIT %d", sql, top), fmt.Sprintf("%s.head(%d)", python, top)
	}
	winners := layout{delimiter: rune(table.Delimiter), header: table.Header, key: table.Position(key), value: table.Position(value)}
	check := cases.Accept("groupmax", w, func(got, want []byte) error { return sameMaxima(got, want, winners, top > 0) })
	return table.Peers(ctx, engines.Query{DuckDB: sql, ClickHouse: sql, Spark: sql, Polars: python}, check)
}

func ownPeers(r harness.Request) cases.Peers {
	return engines.OwnPeers(func(ctx context.Context, w *harness.Workload, p harness.Params) ([]harness.Peer, error) {
		flags := cases.Flags(r)
		if len(flags["key"]) > 1 {
			return nil, errors.New("it has several keys")
		}
		table, err := engines.NewOwnTable(ctx, r, p, []string{flags.Text("key"), flags.Text("value")}, "key", "value", "top")
		if err != nil {
			return nil, err
		}
		key, keyErr := table.Use(flags.Text("key"), engines.Text)
		value, valueErr := table.Use(flags.Text("value"), engines.Float)
		if err := cmp.Or(keyErr, valueErr); err != nil {
			return nil, err
		}
		return peers(ctx, w, table.Table, key.Name, value.Name, flags.Number("top")), nil
	})
}
