// Package engines enters the query engines DuckDB, Polars, ClickHouse and Spark SQL as peers.
// Each is told all that speeds it up: the dialect, the columns' types, and whether there are quotes.
package engines

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
)

// Type is that of a column.
type Type int

// The types. A column that no query reads is Unused.
const (
	Unused Type = iota
	Text
	Integer
	Float
)

// Column is one of a table's. Its name goes into queries as it is, so it is never the user's text.
type Column struct {
	Name string
	Type Type
}

// Input is what an engine reads, and how much of the machine it gets.
type Input struct {
	Paths       []string
	Compression datagen.Compression
	// Pipe says that the text comes on standard input.
	Pipe bool
	// Own says that the files are the user's. ClickHouse, which is given a single one, then does not race.
	Own    bool
	Params harness.Params
}

// Generated describes a fixture.
func Generated(in cases.Input) Input {
	return Input{Paths: []string{in.Path}, Compression: in.Compression, Pipe: in.Pipe, Params: in.Params}
}

// Table is an input of delimited text.
type Table struct {
	Input
	Delimiter byte
	// Skip counts the lines above the header, or above the rows if there is none.
	Skip           int
	Header, Quotes bool
	Columns        []Column
	// Wider says that rows go on after the last of the columns.
	Wider bool
}

// GeneratedTable describes a CSV fixture. used gives the types of the columns that the queries read.
func GeneratedTable(in cases.Input, form datagen.Form, names []string, used map[string]Type) Table {
	t := Table{Input: Generated(in), Delimiter: ',', Header: true, Quotes: form.Quoted || form.LineBreaks}
	for _, name := range names {
		t.Columns = append(t.Columns, Column{name, used[name]})
	}
	return t
}

// Position is the index of a column.
func (t Table) Position(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
}

// Query is one question in each engine's language. It reads the table or frame "source",
// and for Polars it assigns the frame "result". An engine whose text is empty does not race.
type Query struct {
	DuckDB, Polars, ClickHouse, Spark string
	// InOrder says that the query relies on getting the rows in the file's order.
	InOrder bool
}

// Sources holds each engine's expression for the rows of an input.
type Sources struct{ DuckDB, Polars, ClickHouse string }

// Peers sets the engines to run a query on the table.
func (t Table) Peers(ctx context.Context, q Query, check harness.AnswerFunc) []harness.Peer {
	return append(t.PeersOn(ctx, t.Sources(), q, check), t.SparkPeer(ctx, q, check)...)
}

// SparkPeer sets Spark SQL to run a query, if the table is a generated file that it can split at any line.
func (t Table) SparkPeer(ctx context.Context, q Query, check harness.AnswerFunc) []harness.Peer {
	if q.Spark == "" || t.Own || t.Pipe || t.Quotes || t.Wider || t.Compression != datagen.Uncompressed {
		return nil
	}
	p := t.spark(ctx, q.Spark)
	p.Answer = check
	return []harness.Peer{p}
}

// Sources tells each engine how to read the table.
func (t Table) Sources() Sources {
	return Sources{DuckDB: t.duckDBSource(), Polars: t.polarsSource(), ClickHouse: t.clickHouseSource()}
}

// PeersOn sets the engines to run a query, and to print CSV without a header.
func (in Input) PeersOn(ctx context.Context, from Sources, q Query, check harness.AnswerFunc) (peers []harness.Peer) {
	if q.DuckDB != "" {
		peers = append(peers, in.duckDB(ctx, from.DuckDB, q)...)
	}
	if q.Polars != "" {
		peers = append(peers, in.polars(ctx, from.Polars, q))
	}
	if q.ClickHouse != "" && !in.Own {
		peers = append(peers, in.clickHouse(ctx, from.ClickHouse, q))
	}
	for i := range peers {
		peers[i].Answer = check
	}
	return peers
}

// schema lists the columns in a format that takes a name and one of the types, which are in the order of [Type].
func (t Table) schema(format string, types ...string) string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = fmt.Sprintf(format, column.Name, types[column.Type])
	}
	return strings.Join(columns, ", ")
}

// Rows parses what an engine printed.
func Rows(text []byte) ([][]string, error) { return csv.NewReader(bytes.NewReader(text)).ReadAll() }

// SameRows compares two CSV texts field by field, since engines differ in what they quote.
func SameRows(got, want []byte) error {
	gotRows, err := Rows(got)
	if err != nil {
		return err
	}
	wantRows, err := Rows(want)
	if err != nil {
		return err
	}
	return Compare(gotRows, wantRows, slices.Equal)
}

// Compare names the first row that is not the same.
func Compare(got, want [][]string, same func(got, want []string) bool) error {
	for i := range min(len(got), len(want)) {
		if !same(got[i], want[i]) {
			return fmt.Errorf("row %d: got %.60q, want %.60q", i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("printed %d rows, not %d", len(got), len(want))
	}
	return nil
}
