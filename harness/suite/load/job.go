package load

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// loadJob is a generated file, and the shape of the table that it goes into.
type loadJob struct {
	dialect database.Dialect
	// own is the user's database, if there is one. name follows the dialect in the case's name.
	own, name string
	// wide takes the ten-column CSV in place of the lines. keyed makes the first column the primary key.
	wide, keyed bool
	// numbered appends to a table that exists and has a generated id.
	numbered bool
	// orders says how a wide file is written.
	orders     datagen.Orders
	gzip, pipe bool
	workers    int
}

func (j loadJob) caseOf(rows int64, budget time.Duration) harness.Case {
	c := harness.Case{Name: string(j.dialect) + j.name, Params: harness.Params{Size: rows, Workers: j.workers}, Budget: budget, Disk: rows * 100, Open: j.open}
	if j.wide {
		c.Disk *= 5
	}
	if j.keyed {
		c.Name, c.Disk = c.Name+"-key", c.Disk*2
	}
	return c
}

func (j loadJob) columns() []string {
	if j.wide {
		return strings.Split(datagen.OrdersHeader, ",")
	}
	return []string{"code"}
}

func (j loadJob) open(ctx context.Context, env *harness.Env, p harness.Params) (*harness.Workload, error) {
	j.orders.Size, j.orders.Seed = datagen.Size{Rows: p.Size}, env.Seed
	var spec datagen.File = j.orders
	var flags []string
	if !j.wide {
		spec, flags = datagen.Codes{Size: j.orders.Size, Seed: env.Seed}, []string{"--lines", "code"}
	}
	if j.keyed {
		flags = append(flags, "--key", "code")
	}
	if j.gzip {
		spec = datagen.Gzip.Of(spec)
	}
	f, err := env.Fixture(ctx, spec)
	if err != nil {
		return nil, err
	}
	w := harness.WorkloadOf(f)
	w.Args = append([]string{f.Path}, flags...)
	if w.Want, err = os.ReadFile(f.Answers.Path(datagen.TableSumAnswer)); err != nil {
		return nil, err
	}
	t, err := openLoadTable(ctx, env, j.dialect, j.own, w)
	if err != nil {
		return nil, err
	}
	w.Answer = t.answer(j.dialect.QuoteList(j.columns()))
	if j.numbered {
		w.Reset = func(ctx context.Context) error {
			return errors.Join(t.drop(ctx), dbserver.Execute(ctx, t.url, j.createSQL(t)))
		}
	}
	if j.pipe {
		w.Pipe, w.Args[0] = true, "-"
	}
	if j.name == "" && !j.keyed {
		w.Naive = []string{f.Path, t.name, j.dialect.Placeholder(1)}
	}
	w.Peers = loaders{j, t, f.Path, cases.Threads(p)}.peers(ctx)
	return w, nil
}

// createSQL makes the table that `bench do load` would, unless it is there.
func (j loadJob) createSQL(t *loadTable) string {
	text, key, id, options := "TEXT", "TEXT", "", ""
	switch j.dialect {
	case database.Postgres:
		key, id = `TEXT COLLATE "C"`, "BIGINT GENERATED ALWAYS AS IDENTITY"
	case database.MySQL:
		text, key, id = "LONGTEXT", "VARCHAR(768) COLLATE utf8mb4_0900_bin", "BIGINT AUTO_INCREMENT"
		if strings.HasPrefix(t.about, "MariaDB") {
			key = "VARCHAR(768) COLLATE utf8mb4_nopad_bin"
		}
		options = " ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARACTER SET utf8mb4"
	case database.SQLite:
		if j.keyed {
			options = " WITHOUT ROWID"
		}
	}
	var parts []string
	// SQLite's generated id is the rowid that its tables have anyway.
	if j.numbered && j.dialect != database.SQLite {
		parts = append(parts, "id "+id+" PRIMARY KEY")
	}
	for i, name := range j.columns() {
		if i == 0 && j.keyed {
			parts = append(parts, j.dialect.Quote(name)+" "+key+" NOT NULL PRIMARY KEY")
		} else {
			parts = append(parts, j.dialect.Quote(name)+" "+text)
		}
	}
	return "CREATE TABLE IF NOT EXISTS " + t.quoted() + " (" + strings.Join(parts, ", ") + ")" + options
}
