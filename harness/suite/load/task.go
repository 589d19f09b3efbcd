// Package load holds all that the harness knows of the task load: its commands, cases, peers and check.
package load

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/docs/lessons"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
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
		Cases:      loadCases,
		Shapes:     loadShapes,
		Own:        ownLoad,
		// The ceiling writes the file's bytes once and syncs them, which is the least that a durable load can do.
		Ceiling: func(ctx context.Context, _ io.Reader, _ int, args []string) error {
			if len(args) < 2 {
				return errors.New("name the output, and then the input")
			}
			return cases.Concatenate(ctx, args[1:], args[0])
		},
	}
}

// loadRows sizes a case, so that MySQL's, which is several times slower a row, fit the same budget.
func loadRows(scale harness.Scale, dialect database.Dialect) int64 {
	small := int64(200_000)
	if dialect == database.MySQL {
		small = 60_000
	}
	return harness.ByScale(scale, 2_000, small, 5_000_000)
}

func loadCases(r harness.Request) []harness.Case {
	var cases []harness.Case
	for _, dialect := range dbcase.Dialects(r.DB) {
		rows := loadRows(r.Scale, dialect)
		budget := harness.ByScale(r.Scale, 300*time.Millisecond, 5*time.Second, 20*time.Second)

		// Without a key there is no index to build, so this case is about inserting alone.
		plain := loadJob{dialect: dialect, own: r.DB}.caseOf(rows, budget)
		plain.Strategies = []string{"insert=row/index=live", "insert=prepared/index=live", "insert=batch/index=live", "insert=queue/index=live"}
		keyed := loadJob{dialect: dialect, own: r.DB, keyed: true}.caseOf(rows, budget)
		keyed.Strategies = []string{"index=live", "index=last", "index=sorted"}
		if dialect != database.SQLite {
			plain.Strategies = append(plain.Strategies, "insert=bulk/index=live", "insert=parallel/index=live")
			keyed.Strategies = append(keyed.Strategies, "insert=queue/index=live")
		}
		for _, c := range []*harness.Case{&plain, &keyed} {
			c.Strategies = append(c.Strategies, load.Strategies().Best)
			c.Slices = loadSlices(r.Scale, dialect)
		}
		if r.Scale == harness.Full {
			// In file order, a key's cost grows faster than the rows. The peer shows that at full size.
			keyed.Slices["index=live"] = 1_000_000
			plain.Slices["insert=batch"], plain.Slices["insert=queue"] = 1_000_000, 1_000_000
		}
		cases = append(cases, plain, keyed)

		if dialect == database.SQLite || r.DB != "" {
			for _, size := range []int{1, 30, 1000} {
				sweep := loadJob{dialect: dialect, own: r.DB, name: "-batches"}.caseOf(min(rows, 500_000)/2, budget/4)
				sweep.Side, sweep.Params.BatchSize, sweep.Strategies = true, size, []string{"insert=batch"}
				cases = append(cases, sweep)
			}
		}
		if r.Scale == harness.Full {
			whole := loadJob{dialect: dialect, own: r.DB}.caseOf(100_000_000, time.Second)
			whole.Side, whole.Strategies = true, []string{load.Strategies().Best}
			cases = append(cases, whole)
		}
	}
	return cases
}

// loadSlices shortens the strategies that wait for the disk or the server at every row.
func loadSlices(scale harness.Scale, dialect database.Dialect) map[string]int64 {
	sizes := map[string]int64{"insert=row": harness.ByScale[int64](scale, 20, 200, 2_000)}
	if dialect != database.SQLite {
		sizes["insert=prepared"] = harness.ByScale[int64](scale, 200, 5_000, 50_000)
	}
	return sizes
}

// loadShapes tries each kind of table on every database, and each kind of input on one.
func loadShapes(r harness.Request) []harness.Case {
	budget := harness.ByScale(r.Scale, 200*time.Millisecond, 2500*time.Millisecond, 30*time.Second)
	var cases []harness.Case
	for _, dialect := range dbcase.Dialects(r.DB) {
		// At full scale a load takes about a second, of which starting up is a small part.
		rows := min(loadRows(r.Scale, dialect), map[database.Dialect]int64{database.SQLite: 1_500_000, database.Postgres: 1_000_000, database.MySQL: 600_000}[dialect])
		shapes := []loadJob{{name: "-append", numbered: true}, {name: "-wide", wide: true}, {name: "-wide", wide: true, keyed: true}}
		switch dialect {
		case database.SQLite:
			shapes = append(shapes,
				loadJob{name: "-gzip", wide: true, gzip: true},
				loadJob{name: "-line-breaks", wide: true, orders: datagen.Orders{LineBreaks: true}},
				loadJob{name: "-sorted", wide: true, keyed: true, orders: datagen.Orders{Sorted: true}})
		case database.Postgres:
			shapes = append(shapes,
				loadJob{name: "-crlf", wide: true, orders: datagen.Orders{CRLF: true}},
				loadJob{name: "-pipe", pipe: true},
				loadJob{name: "-one-worker", workers: 1},
				loadJob{name: "-many-workers", workers: 64})
		}
		cases = append(cases, loadJob{dialect: dialect, own: r.DB, name: "-tiny"}.caseOf(60, budget/4))
		for _, shape := range shapes {
			shape.dialect, shape.own = dialect, r.DB
			size := rows
			if shape.wide {
				size = rows / 3
			}
			cases = append(cases, shape.caseOf(size, budget))
		}
	}
	return cases
}

// ownLoad times the user's file. It has no known answer, and no slices, so it leaves out the strategies that would take hours.
func ownLoad(r harness.Request) ([]harness.Case, error) {
	given := func(flag string) bool {
		return slices.ContainsFunc(r.Flags, func(arg string) bool { return strings.HasPrefix(arg, flag+"=") })
	}
	if len(r.Inputs) != 1 {
		return nil, errors.New("load takes one file; name it with --input")
	}
	if given("--table") {
		return nil, errors.New("a benchmark touches only tables of its own; leave out --table")
	}
	strategies := []string{"insert=batch/index=live", "insert=queue/index=live", "insert=bulk/index=live", "insert=parallel/index=live"}
	if given("--key") {
		strategies = append(strategies, "index=last", "index=sorted")
	}
	var cases []harness.Case
	for _, dialect := range dbcase.Dialects(r.DB) {
		cases = append(cases, harness.Case{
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
	return cases, nil
}
