package load

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// loadHeapLimit makes the collector keep up with rows of many megabytes. Ordinary ones never come near it.
const loadHeapLimit = 96 << 20

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "load FILE --db URL --table NAME",
		Short: "Load a CSV or text file into a database table: all rows or none",
		Long: `Load a CSV or text file into SQLite, PostgreSQL or MySQL/MariaDB: all rows or none.

A missing table is created, with text columns unless --types says otherwise. An
existing one is appended to, and its columns are found by the header's names.
An empty field is NULL, and "" is the empty string. FILE may be - or a pipe, and
compressed with gzip or zstd.`,
		Example: `  bench do load orders.csv --db shop.db --table orders --types id=bigint --key id
  bench do load codes.txt --lines code --db mysql://ann@localhost/shop --table codes
  BENCH_DB='postgres:///shop?host=/run/postgresql' bench do load - --table orders`,
		Args: cobra.ExactArgs(1),
	}
	var (
		options load.Options
		table   string
		types   []string
	)
	flags := cmd.Flags()
	db, format := dbcase.Flag(cmd), inputflags.Format(cmd)
	flags.StringVar(&table, "table", "", "the `NAME` of the table to create or append to")
	flags.StringVar(&options.Lines, "lines", "", "take each line whole as a value of `COLUMN`, with no header or quoting")
	flags.StringSliceVar(&options.Columns, "columns", nil, "`NAMES` for the file's columns, in order, in place of the header's")
	flags.StringArrayVar(&types, "types", nil, "a new table's types, as a `LIST` such as id=bigint,price=decimal(12,2)")
	flags.StringSliceVar(&options.Key, "key", nil, "the `COLUMNS` of a new table's primary key")
	flags.IntVar(&options.BatchSize, "batch-size", 0, "send at most `N` rows in a statement (default: chosen for the strategy)")
	flags.StringVar(&options.TempDir, "temp-dir", "", "the `DIR` that a sort spills into (default: the system's)")

	return cmd, func(ctx context.Context, j *command.Job, args []string) error {
		url, err := db()
		if err != nil {
			return err
		}
		if table == "" {
			return command.Usagef("name the table with --table")
		}
		if flags.Changed("lines") && strings.TrimSpace(options.Lines) == "" {
			return command.Usagef("--lines needs the name of a column")
		}
		if options.Types, err = parseTypes(strings.Join(types, ",")); err != nil {
			return err
		}
		options.Strategy, options.Workers, options.Format = j.Strategy, j.Workers, *format
		if err := options.Validate(); err != nil {
			return command.Usage(err)
		}
		debug.SetMemoryLimit(loadHeapLimit)
		result, err := loadWithProgress(ctx, j, args[0], url, table, options)
		if err != nil {
			return err
		}
		j.MarkCommitted()
		if advice := url.Dialect.DotAdvice(table); result.Created && advice != "" {
			j.Notef("created the table %q: %s", table, advice)
		}
		return printLoad(j, result, table, options)
	}
}

func loadWithProgress(ctx context.Context, j *command.Job, path string, db database.URL, table string, options load.Options) (load.Result, error) {
	if command.IsTerminal(j.Stderr) {
		bar := command.NewProgress(j.Stderr, -1, "rows sent")
		defer func() { _ = bar.Finish() }()
		options.Progress = func(rows int) { _ = bar.Add(rows) }
	}
	return load.Run(ctx, inputflags.Source(j, path), db, table, options)
}

// parseTypes reads a list such as id=bigint,price=decimal(12,2).
func parseTypes(list string) (map[string]string, error) {
	types := map[string]string{}
	for list != "" {
		name, rest, ok := strings.Cut(list, "=")
		if !ok {
			return nil, command.Usagef("--types: %q is not of the form COLUMN=TYPE", list)
		}
		declared, next, _ := strings.Cut(rest, ",")
		if strings.Contains(declared, "(") && !strings.Contains(declared, ")") {
			scale, afterScale, _ := strings.Cut(next, ",")
			declared, next = declared+","+scale, afterScale
		}
		types[strings.TrimSpace(name)], list = strings.TrimSpace(declared), next
	}
	return types, nil
}

func printLoad(j *command.Job, result load.Result, table string, options load.Options) error {
	inputflags.NoteScan(j, result.Scan)
	j.Rows, j.TempBytes = result.Rows, result.TempBytes
	if result.Titles > 0 {
		j.Notef("rows above the header taken for a title and not loaded: %d (--header says that the first row is the header)", result.Titles)
	}
	if !result.Created && len(options.Types) > 0 {
		j.Notef("the table %q exists and keeps its own types; --types is for a new one", table)
	}
	if j.JSON {
		return j.PrintJSON(struct {
			Table   string `json:"table"`
			Created bool   `json:"created"`
			Rows    int64  `json:"rows"`
			Empty   int64  `json:"empty"`
			Bad     int64  `json:"bad"`
		}{table, result.Created, result.Rows, result.Empty, result.Scan.Bad})
	}
	noun := "rows"
	if result.Rows == 1 {
		noun = "row"
	}
	_, err := fmt.Fprintf(j.Stdout, "loaded %d %s, passed over %d empty\n", result.Rows, noun, result.Empty)
	return err
}
