package load

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/harness/suite/internal/peers"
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
		spec = datagen.Gzip{Plain: spec}
	}
	f, err := cases.Fixture(ctx, env, spec)
	if err != nil {
		return nil, err
	}
	w := cases.WorkloadOf(f)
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
			return errors.Join(t.drop(ctx), dbcase.Execute(ctx, t.url, j.createSQL(t)))
		}
	}
	loader := j.loader(ctx, t)
	if j.pipe {
		w.Pipe, w.Args[0] = true, "-"
	} else {
		loader.Stdin = f.Path
	}
	w.Peers = []harness.Peer{loader}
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

// loader is the database's own tool, set to create the table and fill it from standard input.
func (j loadJob) loader(ctx context.Context, t *loadTable) harness.Peer {
	var loader harness.Peer
	switch j.dialect {
	case database.Postgres:
		return j.psqlLoader(ctx, t)
	case database.MySQL:
		loader = j.mariadbLoader(ctx, t)
	default:
		loader = j.sqliteLoader(ctx, t)
	}
	if j.wide {
		// These two store an empty field as empty text. Turning it into NULL would cost them time, so the check does it.
		columns := j.columns()
		for i, name := range columns {
			columns[i] = "NULLIF(" + j.dialect.Quote(name) + ", '')"
		}
		loader.Answer = t.answer(strings.Join(columns, ", "))
	}
	return loader
}

func (j loadJob) psqlLoader(ctx context.Context, t *loadTable) harness.Peer {
	copyRows := `\copy ` + t.quoted() + " (" + j.dialect.QuoteList(j.columns()) + ") from pstdin"
	if j.wide {
		copyRows += " (format csv, header)"
	}
	loader := peers.Of(ctx, peer.Psql, "--no-psqlrc", "--no-password", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1",
		"--dbname="+t.url.String(), "--command="+j.createSQL(t), "--command="+copyRows)
	loader.Env = []string{"PGCLIENTENCODING=UTF8"}
	if password := t.url.Password(); password != "" {
		loader.Env = append(loader.Env, "PGPASSWORD="+password)
	}
	return loader
}

func (j loadJob) mariadbLoader(ctx context.Context, t *loadTable) harness.Peer {
	if strings.Contains(t.about, "local_infile=OFF") {
		return harness.Peer{Name: peer.MariaDB.Name, Missing: "the server's local_infile is off"}
	}
	loadRows := "LOAD DATA LOCAL INFILE '/dev/stdin' INTO TABLE " + t.quoted() + " CHARACTER SET utf8mb4"
	if j.wide {
		loadRows += ` FIELDS TERMINATED BY ',' ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES`
	}
	server := t.url.Server()
	query := server.Query()
	args := []string{
		"--no-defaults", "--local-infile", "--user=" + cmp.Or(query.Get("user"), server.User.Username()),
		"--database=" + strings.TrimPrefix(server.Path, "/"),
		"--execute=" + j.createSQL(t) + "; " + loadRows + " (" + j.dialect.QuoteList(j.columns()) + ")",
	}
	if socket := query.Get("socket"); socket != "" {
		args = append(args, "--protocol=socket", "--socket="+socket)
	} else {
		args = append(args, "--protocol=tcp", "--host="+cmp.Or(server.Hostname(), "127.0.0.1"), "--port="+cmp.Or(server.Port(), "3306"))
	}
	if mode := query.Get("tls"); slices.Contains([]string{"skip-verify", "preferred"}, mode) {
		args = append(args, "--ssl", "--skip-ssl-verify-server-cert")
	} else if mode != "" && mode != "false" {
		args = append(args, "--ssl", "--ssl-verify-server-cert")
	}
	loader := peers.Of(ctx, peer.MariaDB, args...)
	loader.Env = []string{"MYSQL_PWD=" + t.url.Password()}
	return loader
}

func (j loadJob) sqliteLoader(ctx context.Context, t *loadTable) harness.Peer {
	format, from := "", "/dev/stdin"
	if j.wide {
		format = "--csv --skip 1 "
	}
	if j.gzip {
		from = "'|gzip -dc'"
	}
	return peers.Of(ctx, peer.SQLite, "-init", os.DevNull, "-bail", t.url.Path, j.createSQL(t), ".import "+format+from+" "+t.name)
}
