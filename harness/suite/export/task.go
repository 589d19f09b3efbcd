// Package export holds all that the harness knows of the task export: its commands, cases, peers and check.
package export

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/harness/suite/export/naive"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/export"
)

// excelizeRecipe is the usual recipe at its best: excelize's StreamWriter in a pool, over key ranges.
const excelizeRecipe = "fetch=ranges/write=streamwriter/pack=files"

// Task describes export to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "export",
		Summary:    "millions of database rows to xlsx parts in a zip",
		Strategies: export.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("export"),
		Commands:   []func() *cobra.Command{serveCommand},
		SizeInRows: true,
		Cases:      usualCases,
		Shapes:     shapes,
		Own:        ownCases,
		Naive:      runNaive,
		Ceiling:    readRows,
	}
}

// usualCases climbs the ladder on the first database, and meets the excelize recipe, as a peer, on all of them.
func usualCases(req harness.Request) (all []harness.Case) {
	scale := req.Scale
	for i, dialect := range dbcase.Dialects(req.DB) {
		small := map[database.Dialect]int64{database.SQLite: 170_000, database.Postgres: 100_000, database.MySQL: 70_000}[dialect]
		rows := harness.ByScale(scale, 2000, small, 1_000_000)
		c := loginsCase{dialect: dialect, userDB: req.DB, besideExcelize: true, withNaive: i == 0}.describe(string(dialect), rows)
		switch {
		case i == 0:
			c.Budget, c.Slices = cases.Seconds(scale, 9, 150), map[string]int64{"write=excelize": harness.ByScale[int64](scale, 1000, 3000, 100_000)}
			c.Slices[harness.NaiveName] = harness.ByScale[int64](scale, 1000, 6000, 100_000)
			if scale == harness.Small {
				c.Slices["write=streamwriter"], c.Slices["pack=files"] = 12_000, 12_000
			}
		case scale == harness.Full:
			c.Budget, c.Strategies = 70*time.Second, []string{"fetch=offset", "fetch=ranges", ""}
		default:
			c.Budget, c.Strategies = cases.Seconds(scale, 4, 0), []string{""}
		}
		all = append(all, c)
		if scale == harness.Full && i == 0 {
			all = append(all, growthCases(dialect, req.DB, rows)...)
		}
		if scale == harness.Full && (dialect == database.Postgres || req.DB != "") {
			c = loginsCase{dialect: dialect, userDB: req.DB}.describe(string(dialect), 10*rows)
			all = append(all, cases.SideOf(c, harness.Params{}, 90*time.Second, ""))
		}
	}
	return all
}

// growthCases keeps the page size fixed while the table grows, to show how each way of fetching scales.
func growthCases(dialect database.Dialect, userDB string, largest int64) (all []harness.Case) {
	for _, part := range []int64{16, 4, 1} {
		c := loginsCase{dialect: dialect, userDB: userDB, rowsPerFile: largest / 200}.describe("growth", largest/part)
		all = append(all, cases.SideOf(c, harness.Params{}, 48*time.Second/time.Duration(part), "fetch=memory", "fetch=offset", "fetch=ranges", ""))
	}
	return all
}

// shapes are sizes of table and of part that nothing was tuned to, each beside the excelize recipe.
func shapes(req harness.Request) (all []harness.Case) {
	rows := harness.ByScale[int64](req.Scale, 2000, 50_000, 300_000)
	add := func(name string, rows int64, workers int, l loginsCase) {
		l.dialect, l.userDB, l.besideExcelize = dbcase.Dialects(req.DB)[0], req.DB, true
		c := l.describe(name, rows)
		c.Params.Workers = workers
		c.Budget = cases.Seconds(req.Scale, 6, 60)
		all = append(all, c)
	}
	add("ten-rows", 10, 0, loginsCase{rowsPerFile: 10})
	add("small-parts", rows, 0, loginsCase{rowsPerFile: 200})
	add("one-part", rows, 0, loginsCase{rowsPerFile: rows})
	add("one-worker", rows, 1, loginsCase{})
	add("many-workers", rows, 64, loginsCase{})
	// A thousand columns are more than a server's row can hold.
	if dbcase.Dialects(req.DB)[0] == database.SQLite {
		add("very-wide", rows/100, 0, loginsCase{extra: 99})
	}
	return all
}

// excelizePeer runs the excelize recipe, in which excelize does nearly all of the work, on a workload's arguments.
func excelizePeer(p harness.Params, args []string) harness.Peer {
	peer := harness.Peer{Name: "excelize"}
	bench, err := os.Executable()
	if err != nil {
		peer.Missing = err.Error()
	}
	peer.Command = slices.Concat([]string{bench, "do", "export", "--strategy=" + excelizeRecipe, fmt.Sprint("--workers=", cases.Threads(p))}, args)
	return peer
}

// loginsCase exports the generated login log.
type loginsCase struct {
	dialect database.Dialect
	userDB  string
	// rowsPerFile, if zero, is the default or, in a smaller table, gives a pool four parts to share.
	rowsPerFile int64
	// extra is how many more logins stand beside the first in a row.
	extra                     int
	besideExcelize, withNaive bool
}

func (l loginsCase) describe(name string, rows int64) harness.Case {
	const copies = 5 // the CSV, the table, its log, the temporary parts and the zip
	return harness.Case{Name: name, Params: harness.Params{Size: rows}, Disk: copies * rows * int64(1+l.extra) * datagen.LoginsRowBytes, Open: l.open}
}

func (l loginsCase) open(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
	db, note, err := dbcase.Server(ctx, env, l.dialect, l.userDB)
	if err != nil {
		return nil, err
	}
	f, err := env.Fixture(ctx, datagen.Logins{Size: datagen.Size{Rows: p.Size}, Seed: env.Seed, Extra: l.extra})
	if err != nil {
		return nil, err
	}
	table, err := l.loadTable(ctx, env, db, f)
	if err != nil {
		return nil, err
	}
	rowsPerFile := l.rowsPerFile
	if rowsPerFile == 0 {
		rowsPerFile = min(export.DefaultRowsPerFile, (p.Size+3)/4)
	}
	w := exportWorkload(db, "--table="+table, fmt.Sprint("--rows-per-file=", rowsPerFile))
	w.Bytes, w.Rows, w.Fixture = f.Bytes, f.Rows, f.ID
	w.Env = append(w.Env, "BENCH_TABLE="+table)
	w.Notes = []string{note, fmt.Sprintf("%d rows to a part", rowsPerFile)}
	if l.withNaive {
		w.Naive = []string{table, harness.Output}
	}
	if l.besideExcelize {
		w.Peers = []harness.Peer{excelizePeer(p, w.Args)}
		w.Notes = append(w.Notes, "excelize is a library, so that peer is our own "+excelizeRecipe+", which writes with it")
	}
	w.Want, err = os.ReadFile(f.Answers.Path(datagen.LoginsAnswer))
	return w, err
}

// ownCases times the user's table or query, in --db or in the SQLite file that is --input.
func ownCases(req harness.Request) ([]harness.Case, error) {
	names := slices.Clone(req.Inputs)
	if req.DB != "" {
		names = append(names, req.DB)
	}
	if src := exportSource(req.Flags); len(names) != 1 || (src.Table == "") == (src.Query == "") {
		return nil, errors.New("name one database with --db or --input, and give --table or --query")
	}
	db, err := database.Parse(names[0])
	if err != nil {
		return nil, err
	}
	return []harness.Case{{
		Name:   "own",
		Budget: harness.ByScale(req.Scale, 2*time.Second, 35*time.Second, 8*time.Minute),
		Open: func(context.Context, *harness.Env, harness.Params) (*harness.Workload, error) {
			return exportWorkload(db, req.Flags...), nil
		},
	}}, nil
}

func exportWorkload(db database.URL, flags ...string) *harness.Workload {
	w := &harness.Workload{
		Args:       append([]string{"-o", harness.Output}, flags...),
		Env:        []string{"BENCH_DB=" + db.Reveal()},
		EnvArgs:    []string{dbcase.ExampleFlag(db.Dialect)},
		OutputName: "export.zip",
		Answer:     new(exportChecker).answer,
	}
	for _, flag := range flags {
		w.Ceiling = append(w.Ceiling, strings.TrimPrefix(flag, "--"))
	}
	if db.Dialect == database.SQLite {
		w.Inputs = []string{db.Path}
	}
	return w
}

// readRows is the ceiling: it reads the rows and does nothing with them.
func readRows(ctx context.Context, _ io.Reader, _ int, args []string) (err error) {
	src := exportSource(args)
	if src.DB, err = database.Parse(os.Getenv("BENCH_DB")); err == nil {
		_, err = export.Scan(ctx, src)
	}
	return err
}

// exportSource reads those flags, each as name=value, that choose the rows.
func exportSource(flags []string) (src export.Source) {
	for _, flag := range flags {
		switch name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "="); name {
		case "table":
			src.Table = value
		case "query":
			src.Query = value
		case "where":
			src.Where = value
		case "columns":
			src.Columns = append(src.Columns, strings.Split(value, ",")...)
		case "order-by":
			for text := range strings.SplitSeq(value, ",") {
				src.OrderBy = append(src.OrderBy, export.ParseOrder(text))
			}
		}
	}
	return src
}

// runNaive takes the table and the output.
func runNaive(args []string, _ io.Writer) error {
	return dbcase.WithPool(func(ctx context.Context, db *sql.DB) error { return naive.Export(ctx, db, args[0], args[1]) })
}
