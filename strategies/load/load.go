// Package load puts a CSV or text file of any size into a table of SQLite,
// PostgreSQL or MySQL/MariaDB: all of its rows unchanged, or none.
//
// A new table is filled under a staging name and renamed at the end. An existing
// one is appended to in one transaction. The strategies differ in how rows are
// sent, the insert axis, and in when the primary key's index is built, the index axis.
package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/load/internal/target"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// Options tune a load. The zero value reads a CSV with a header, by the best strategy.
type Options struct {
	// Strategy is a name from [Strategies].
	Strategy string
	// Workers is how many connections a strategy may use, up to [MaxConnections]. Zero means one per core, up to 8.
	Workers int
	// BatchSize is the most rows in one statement. Zero leaves it to the strategy.
	BatchSize int

	// Format describes the input.
	Format records.Format
	// Lines, if set, names the column that gets each line whole, with no header or quoting.
	Lines string
	// Columns names a CSV's fields in order, in place of its header's names.
	Columns []string

	// Types maps columns of a new table to SQL types. The others are text.
	Types map[string]string
	// Key lists the columns of a new table's primary key.
	Key []string

	// TempDir is where a sort spills. Empty means the system's temporary folder.
	TempDir string
	// Progress, if set, is told how many more rows have been sent. Calls may overlap.
	Progress func(rows int)
}

// MaxConnections bounds the connections of one load, and with them its memory.
const MaxConnections = 16

// Result says what a load did.
type Result struct {
	// Rows is the number of rows loaded, and Empty that of wholly empty ones passed over.
	Rows, Empty int64
	// Created says that the table is new.
	Created bool
	// Titles is the number of rows above the header that were taken for a title.
	Titles int
	// Scan tells of the rows that Format.SkipBad passed over.
	Scan records.Summary
	// TempBytes is the most that a sort had on disk.
	TempBytes int64
}

// Strategies returns the ways to load.
func Strategies() axis.Space {
	const best = "insert=auto/index=auto"
	return axis.Space{
		Axes: []axis.Axis{insertAxis, indexAxis},
		Best: best,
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

// Run loads source into a table, which it creates if need be. Unless the error
// wraps [ErrInDoubt], a failed load has left the table as it was. A strategy
// that cannot keep that promise for this table fails with [axis.ErrUnavailable].
func Run(ctx context.Context, source blocks.Source, db database.URL, table string, options Options) (Result, error) {
	choice, err := Strategies().Parse(options.Strategy)
	if err != nil {
		return Result{}, err
	}
	if err := errors.Join(options.Validate(), db.Dialect.CheckName(table)); err != nil {
		return Result{}, err
	}
	in, err := openInput(ctx, source, options)
	if err != nil {
		return Result{}, err
	}
	defer in.close()

	j := &job{Options: options, db: db, name: table, source: source.Name, input: in, spill: &spill.Dir{Path: options.TempDir}}
	if err := j.run(ctx, choice); err != nil {
		return Result{}, err
	}
	result := in.result()
	result.Rows, result.Created, result.TempBytes = j.sent.Load(), !j.appending(), j.spill.Peak()
	return result, nil
}

// Sweep drops the staging tables that killed loads have left. Every load starts by doing so.
func Sweep(ctx context.Context, db database.URL) error {
	conn, err := target.Connect(ctx, db)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Sweep(ctx)
}

// ErrInDoubt marks a connection that was lost while the server was committing.
var ErrInDoubt = errors.New("the connection was lost during the final commit, so the table has either all of the rows or none; look before you load again")

// Validate reports options that no load could meet.
func (o Options) Validate() error {
	switch f := o.Format; {
	case o.Workers < 0 || o.BatchSize < 0:
		return errors.New("--workers and --batch-size must be 1 or more")
	case o.Lines != "" && (f.Header || f.Delimiter != 0 || o.Columns != nil):
		return errors.New("--lines takes each line whole, so it goes with none of --header, --delimiter and --columns")
	}
	for _, name := range slices.Sorted(maps.Keys(o.Types)) {
		if !regexp.MustCompile(typeSyntax).MatchString(o.Types[name]) {
			return fmt.Errorf("--types: %q, for %q, is not a type such as bigint, decimal(12,2) or timestamp with time zone", o.Types[name], name)
		}
	}
	return o.Format.Validate()
}

// typeSyntax admits a type's name and nothing that could act, since types cannot be quoted.
const typeSyntax = `^(?i)[a-z_]\w*( precision| varying)? ?(\( *\d+ *(, *\d+ *)?\))?( unsigned| with(out)? time zone)?$`
