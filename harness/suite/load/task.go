// Package load holds all that the harness knows of the task load: its commands, cases, peers and check.
package load

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/suite/load/naive"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// Task describes load to the harness.
func Task() harness.Task {
	return harness.Task{
		Name:       "load",
		Summary:    "a huge text or CSV file into SQLite, PostgreSQL or MySQL",
		Strategies: load.Strategies(),
		Do:         doCommand,
		Generate:   genCommand,
		Lesson:     lessons.Page("load"),
		Sweeps:     []string{"batch-size"},
		SizeInRows: true,
		Cases:      usualCases,
		Shapes:     shapes,
		Own:        ownCases,
		Naive:      runNaive,
		// The ceiling writes the file's bytes once and syncs them, which is the least that a durable load can do.
		Ceiling: cases.CopyCeiling,
	}
}

// loadRows sizes a case. At the default scale the best strategy takes about 150 ms.
func loadRows(scale harness.Scale, dialect database.Dialect, keyed bool) int64 {
	small := int64(900_000)
	switch {
	case dialect == database.MySQL:
		small = 130_000
	case keyed && dialect == database.SQLite:
		small = 420_000
	case keyed:
		small = 300_000
	}
	return harness.ByScale(scale, 2_000, small, 5_000_000)
}

func usualCases(r harness.Request) (all []harness.Case) {
	for _, dialect := range dbcase.Dialects(r.DB) {
		budget := cases.Seconds(r.Scale, 5, 60)

		// Without a key there is no index to build, so this case is about inserting alone.
		plain := loadJob{dialect: dialect, own: r.DB}.caseOf(loadRows(r.Scale, dialect, false), budget)
		plain.Strategies = []string{"insert=row/index=live", "insert=prepared/index=live", "insert=batch/index=live", "insert=queue/index=live"}
		if dialect != database.SQLite {
			plain.Strategies = append(plain.Strategies, "insert=bulk/index=live", "insert=parallel/index=live")
		}
		plain.Strategies, plain.Slices = append(plain.Strategies, ""), insertSlices(r.Scale, dialect)

		keyed := loadJob{dialect: dialect, own: r.DB, keyed: true}.caseOf(loadRows(r.Scale, dialect, true), budget)
		keyed.Strategies = []string{"index=live", "index=last", "index=sorted", ""}
		if r.Scale != harness.Full {
			all = append(all, plain, keyed)
			continue
		}

		// In file order, a key's cost grows faster than the rows. The plain peer shows that at full size.
		keyed.Slices = map[string]int64{"index=live": 1_000_000}
		if dialect != database.SQLite {
			keyed.Strategies = append(keyed.Strategies, "insert=queue/index=live")
		}
		all = append(all, plain, keyed)
		if dialect == database.SQLite || r.DB != "" {
			batches := loadJob{dialect: dialect, own: r.DB, name: "-batches"}.caseOf(250_000, 0)
			for _, size := range []int{1, 30, 1000} {
				all = append(all, cases.SideOf(batches, harness.Params{BatchSize: size}, 5*time.Second, "insert=batch"))
			}
		}
		all = append(all, cases.SideOf(loadJob{dialect: dialect, own: r.DB}.caseOf(100_000_000, 0), harness.Params{}, time.Second, ""))
	}
	return all
}

// insertSlices shortens the slow ways of inserting, above all those that wait for the disk or the server at every row.
func insertSlices(scale harness.Scale, dialect database.Dialect) map[string]int64 {
	batched := harness.ByScale[int64](scale, 2_000, 60_000, 1_000_000)
	unbatched := harness.ByScale[int64](scale, 20, 150, 2_000)
	if dialect == database.SQLite {
		return map[string]int64{
			harness.NaiveName: unbatched, "insert=row": unbatched,
			"insert=prepared": 2 * batched, "insert=queue": 2 * batched,
		}
	}
	return map[string]int64{
		harness.NaiveName: unbatched, "insert=row": unbatched,
		"insert=prepared": harness.ByScale[int64](scale, 200, 2_000, 50_000),
		"insert=batch":    batched, "insert=queue": batched,
	}
}

// shapes tries each kind of table on every database, and each kind of input on one.
func shapes(r harness.Request) []harness.Case {
	budget := cases.Seconds(r.Scale, 2.5, 30)
	var all []harness.Case
	for _, dialect := range dbcase.Dialects(r.DB) {
		// At full scale a load takes about a second, of which starting up is a small part.
		rows := min(loadRows(r.Scale, dialect, true), map[database.Dialect]int64{database.SQLite: 1_500_000, database.Postgres: 1_000_000, database.MySQL: 600_000}[dialect])
		jobs := []loadJob{{name: "-append", numbered: true}, {name: "-wide", wide: true}, {name: "-wide", wide: true, keyed: true}}
		switch dialect {
		case database.SQLite:
			jobs = append(jobs,
				loadJob{name: "-gzip", wide: true, gzip: true},
				loadJob{name: "-line-breaks", wide: true, orders: datagen.Orders{LineBreaks: true}},
				loadJob{name: "-sorted", wide: true, keyed: true, orders: datagen.Orders{Sorted: true}})
		case database.Postgres:
			jobs = append(jobs,
				loadJob{name: "-crlf", wide: true, orders: datagen.Orders{CRLF: true}},
				loadJob{name: "-pipe", pipe: true},
				loadJob{name: "-one-worker", workers: 1},
				loadJob{name: "-many-workers", workers: 64})
		}
		all = append(all, loadJob{dialect: dialect, own: r.DB, name: "-tiny"}.caseOf(60, budget/4))
		for _, shape := range jobs {
			shape.dialect, shape.own = dialect, r.DB
			size := rows
			if shape.wide {
				size = rows / 3
			}
			all = append(all, shape.caseOf(size, budget))
		}
	}
	return all
}

// ownCases times the user's file. It has no known answer, and no slices, so it leaves out the strategies that would take hours.
func ownCases(r harness.Request) ([]harness.Case, error) {
	flags := cases.Flags(r)
	if len(r.Inputs) == 0 {
		return nil, errors.New("name the file to load with --input")
	}
	if flags["table"] != nil {
		return nil, errors.New("a benchmark touches only tables of its own; leave out --table")
	}
	strategies := []string{"insert=batch/index=live", "insert=queue/index=live", "insert=bulk/index=live", "insert=parallel/index=live"}
	if flags["key"] != nil {
		strategies = append(strategies, "index=last", "index=sorted")
	}
	var all []harness.Case
	for _, dialect := range dbcase.Dialects(r.DB) {
		all = append(all, harness.Case{
			Name:       string(dialect),
			Strategies: append(slices.Clone(strategies), load.Strategies().Best),
			Budget:     harness.ByScale(r.Scale, time.Second, 30*time.Second, 5*time.Minute),
			Open: func(ctx context.Context, env *harness.Env, _ harness.Params) (*harness.Workload, error) {
				w := &harness.Workload{Inputs: r.Inputs, Args: slices.Concat(r.Inputs, r.Flags)}
				_, err := openLoadTable(ctx, env, dialect, r.DB, w)
				return w, err
			},
		})
	}
	return all, nil
}

// runNaive takes the file, the table and the placeholder.
func runNaive(args []string, _ io.Writer) error {
	return dbcase.WithPool(func(ctx context.Context, db *sql.DB) error { return naive.Load(ctx, db, args[0], args[1], args[2]) })
}
