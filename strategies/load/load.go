// Package load puts CSV or text files of any size into a table of SQLite,
// PostgreSQL or MySQL/MariaDB: all of their rows unchanged, or none.
//
// A load is one transaction, or else it fills a new table under a staging name and
// renames it at the end. The strategies differ in how rows are sent, the insert
// axis, and in when the primary key's index is built, the index axis.
package load

import (
	"context"
	"errors"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Result says what a load did.
type Result struct {
	// Rows is the number of rows loaded, and Empty that of wholly empty ones passed over.
	Rows, Empty int64
	// Created says that the table is new, and Replaced that its old rows are gone. With neither, the rows were appended.
	Created, Replaced bool
	// Columns lists the columns that were filled, in the input's order.
	Columns []Column
	// Scan tells of the rows that Format.SkipBad passed over.
	Scan records.Summary
	// TempBytes is the most that the load had in temporary files.
	TempBytes int64
	// Strategy is the full name of the strategy that ran.
	Strategy string
	// Notices is what the user should be told.
	Notices []option.Message
}

// Column is a column that a load filled.
type Column struct {
	Name string `json:"name"`
	// Type is the one that the load gave a new table's column, or else the database's name for it.
	Type string `json:"type"`
}

// Strategies returns the ways to load.
func Strategies() axis.Space {
	const best = "insert=auto/index=auto"
	return axis.Space{
		Axes:     []axis.Axis{insertAxis, indexAxis},
		Optional: []axis.Axis{blocks.Inflate},
		Best:     best,
		Ladder: []string{
			"insert=row/index=live",
			"insert=prepared/index=live",
			"insert=batch/index=live",
			"insert=queue/index=live",
			"insert=bulk/index=live",
			"insert=parallel/index=live",
			best,
		},
	}
}

var insertAxis = axis.Of[insertMethod]{Name: "insert", Values: []axis.Value[insertMethod]{
	{Name: "row", Impl: insertRow},
	{Name: "prepared", Impl: insertPrepared},
	{Name: "batch", Impl: insertBatch},
	{Name: "queue", Impl: insertQueue},
	{Name: "bulk", Impl: insertBulk},
	{Name: "parallel", Impl: insertParallel},
	{Name: "auto", Impl: insertAuto},
}}

var indexAxis = axis.Of[indexMethod]{Name: "index", Values: []axis.Value[indexMethod]{
	{Name: "live", Impl: indexLive},
	{Name: "last", Impl: indexLast},
	{Name: "sorted", Impl: indexSorted},
	{Name: "auto", Impl: indexAuto},
}}

// ErrInDoubt marks a connection that was lost while the server was committing.
var ErrInDoubt = errors.New("the connection was lost during the final commit, so the table has either all of the rows or none; look before you load again")

// Run loads source, which may stand for several files, into a table that it creates if need be.
// Unless the error wraps [ErrInDoubt], a failed load has left the table as it was. A strategy
// that cannot keep that promise for this table fails with [axis.ErrUnavailable].
func Run(ctx context.Context, source blocks.Source, db database.URL, table string, options Options) (Result, error) {
	choice, err := Strategies().Parse(options.Strategy)
	if err != nil {
		return Result{}, err
	}
	if err := errors.Join(options.Validate(), db.Dialect.CheckName(table)); err != nil {
		return Result{}, err
	}
	source.Inflate = blocks.Inflate.Pick(choice)
	j := &job{Options: options, db: db, name: table, spill: &spill.Dir{Path: options.TempDir}}
	defer j.closeInput()
	if err := j.openInput(ctx, source); err != nil {
		return Result{}, err
	}
	if err := j.run(ctx, insertAxis.Pick(choice), indexAxis.Pick(choice)); err != nil {
		return Result{}, err
	}
	result := j.result()
	choice[insertAxis.Name], choice[indexAxis.Name] = j.insert.name, j.index.name
	result.Strategy = Strategies().Name(choice)
	return result, nil
}

// Sweep drops the staging tables that killed loads have left. Every load starts by doing so.
func Sweep(ctx context.Context, db database.URL) error {
	conn, err := connect.Target(ctx, db)
	if err != nil {
		return err
	}
	defer conn.Close()
	return sweep(ctx, conn, db.Dialect)
}
