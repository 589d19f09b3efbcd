package load

import (
	"context"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/inputflags"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// loadHeapLimit makes the collector keep up with rows of many megabytes. Ordinary ones never come near it.
const loadHeapLimit = 96 << 20

func doCommand() (*cobra.Command, command.Runner) {
	cmd := &cobra.Command{
		Use:   "load FILE... --db URL --table NAME",
		Short: "Load CSV or text files into a database table: all rows or none",
		Long: `Load CSV or text files into SQLite, PostgreSQL or MySQL/MariaDB: all rows or none.

A missing table is created, with text columns unless --infer-types or --types
says otherwise. An existing one is appended to, or with --replace loses its old
rows. Columns are found by the names in each file's header. An empty field is
NULL, and "" is the empty string. FILE may be a folder, - or a pipe, and compressed.`,
		Example: `  bench do load orders.csv --db shop.db --table orders --infer-types --key id
  bench do load exports/ --db shop.db --table orders --replace --date-format dmy
  bench do load codes.txt --lines code --db mysql://ann@localhost/shop --table codes
  BENCH_DB='postgres:///shop?host=/run/postgresql' bench do load - --table orders`,
		Args: cobra.MinimumNArgs(1),
	}
	var (
		options load.Options
		table   string
		types   []string
	)
	flags := cmd.Flags()
	db, format := dbcase.Flag(cmd), inputflags.Format(cmd)
	flags.StringVar(&table, "table", "", "the `NAME` of the table to create or load into")
	flags.StringVar(&options.Lines, "lines", "", "take each line whole as a value of `COLUMN`, with no header or quoting")
	flags.StringSliceVar(&options.Columns, "columns", nil, "`NAMES` for the file's columns, in order, in place of the header's")
	flags.StringArrayVar(&types, "types", nil, "a new table's types, as a `LIST` such as id=bigint,price=decimal(12,2)")
	flags.BoolVar(&options.InferTypes, "infer-types", false, "choose a new table's types from a pass over the whole input; --types overrides them")
	flags.StringVar((*string)(&options.DateFormat), "date-format", "", "the `ORDER` of dates that do not start with their year: dmy or mdy")
	flags.BoolVar(&options.Replace, "replace", false, "swap an existing table's rows for the input's, and keep its indexes and grants")
	flags.StringSliceVar(&options.Key, "key", nil, "the `COLUMNS` of a new table's primary key")
	flags.IntVar(&options.BatchSize, "batch-size", 0, "send at most `N` rows in a statement (default: chosen for the strategy)")
	flags.StringVar(&options.TempDir, "temp-dir", "", "the `DIR` for temporary files (default: the system's, if it is on a disk)")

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
		options.Waiting = func(notice option.Message) { fmt.Fprintln(j.Stderr, "bench:", command.Printable(notice.String())) }
		if err := options.Validate(); err != nil {
			return err
		}
		source, err := j.Source(ctx, args...)
		if err != nil {
			return err
		}
		debug.SetMemoryLimit(loadHeapLimit)
		result, err := loadWithProgress(ctx, j, source, url, table, options)
		if err != nil {
			return err
		}
		j.MarkCommitted()
		return printLoad(j, result, table, options)
	}
}

func loadWithProgress(ctx context.Context, j *command.Job, source blocks.Source, db database.URL, table string, options load.Options) (load.Result, error) {
	if command.IsTerminal(j.Stderr) {
		bar := command.NewProgress(j.Stderr, -1, "rows sent")
		defer func() { _ = bar.Finish() }()
		options.Progress = func(rows int) { _ = bar.Add(rows) }
	}
	return load.Run(ctx, source, db, table, options)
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
	j.Rows, j.TempBytes, j.Resolved = result.Rows, result.TempBytes, result.Strategy
	j.Notify(result.Notices...)
	if j.JSON {
		return j.PrintJSON(struct {
			Table    string        `json:"table"`
			Created  bool          `json:"created"`
			Rows     int64         `json:"rows"`
			Empty    int64         `json:"empty"`
			Bad      int64         `json:"bad"`
			Replaced bool          `json:"replaced"`
			Columns  []load.Column `json:"columns"`
		}{table, result.Created, result.Rows, result.Empty, result.Scan.Bad, result.Replaced, append([]load.Column{}, result.Columns...)})
	}
	if len(result.Columns) > 0 && options.Lines == "" {
		// This is no note of the job's, which a benchmark would repeat in its report.
		fmt.Fprintln(j.Stderr, "bench: columns:", listColumns(result.Columns, result.Created && (options.InferTypes || len(options.Types) > 0)))
	}
	noun, action := "rows", "appended to"
	if result.Rows == 1 {
		noun = "row"
	}
	if result.Created {
		action = "created"
	} else if result.Replaced {
		action = "replaced the rows of"
	}
	_, err := fmt.Fprintf(j.Stdout, "loaded %d %s, passed over %d empty; %s the table %q\n", result.Rows, noun, result.Empty, action, table)
	return err
}

func listColumns(columns []load.Column, withTypes bool) string {
	list := make([]string, len(columns))
	for i, c := range columns {
		if list[i] = strconv.Quote(c.Name); withTypes {
			list[i] += " " + c.Type
		}
	}
	return strings.Join(list, ", ")
}
