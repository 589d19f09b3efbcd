package export

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// uncommitted runs statements in a transaction that stays open.
func uncommitted(t *testing.T, u database.URL, statements string) *sql.Tx {
	t.Helper()
	tx, err := dbtest.Open(t, u).Begin()
	if err == nil {
		_, err = tx.Exec(statements)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tx.Rollback() })
	return tx
}

func TestATableReplacedAsTheExportStartsGivesItsNewRows(t *testing.T) {
	const (
		plain    = "CREATE TABLE r (id integer PRIMARY KEY); INSERT INTO r VALUES (9); CREATE VIEW v AS TABLE r"
		parted   = "CREATE TABLE r (id integer PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE p PARTITION OF r DEFAULT; INSERT INTO r VALUES (9)"
		fill     = "; INSERT INTO r VALUES (1), (2), (3)"
		function = plain + "; CREATE FUNCTION f() RETURNS SETOF r LANGUAGE plpgsql AS 'BEGIN RETURN QUERY TABLE r; END'"
	)
	table := Source{Table: "r"}
	type scene struct {
		before, change string
		src            Source
		strategy       string
	}
	scenes := map[string]scene{
		"query":     {plain, "TRUNCATE r" + fill, Source{Query: "SELECT id FROM r ORDER BY id"}, ""},
		"view":      {plain, "TRUNCATE r" + fill, Source{Table: "v"}, ""},
		"where":     {plain, "TRUNCATE r" + fill, Source{Query: "SELECT generate_series(1, 5) AS n", Where: "n IN (TABLE r)", OrderBy: []Order{{Column: "n"}}}, ""},
		"rewrite":   {plain, "DROP VIEW v; DELETE FROM r" + fill + "; ALTER TABLE r ALTER id TYPE bigint", table, ""},
		"rename":    {plain + "; CREATE TABLE s (LIKE r)", "ALTER TABLE r RENAME TO old; ALTER TABLE s RENAME TO r" + fill, table, ""},
		"recreate":  {plain, "DROP TABLE r CASCADE; CREATE TABLE r (id integer)" + fill, table, ""},
		"partition": {parted, "TRUNCATE p" + fill, table, ""},
		"detach":    {parted + "; CREATE TABLE q PARTITION OF r FOR VALUES FROM (1) TO (5)", "DROP TABLE p" + fill, table, ""},
		"function":  {function, "TRUNCATE r" + fill, Source{Query: "SELECT * FROM f()"}, ""},
	}
	for _, strategy := range eachFetch() {
		scenes[strategy] = scene{plain, "TRUNCATE r" + fill, table, strategy}
	}
	dbtest.EachOf(t, database.Postgres, func(t *testing.T, server database.URL) {
		var all sync.WaitGroup // Each scene waits a second, and t.Parallel would run few at a time.
		for name, c := range scenes {
			all.Go(func() {
				t.Run(name, func(t *testing.T) {
					c.src.DB = dbtest.On(t, dbtest.KindOf(server))
					dbtest.Open(t, c.src.DB, c.before)
					tx := uncommitted(t, c.src.DB, c.change)
					parts, _ := exported(t, c.src, Options{Strategy: c.strategy, RowsPerFile: 1, Waiting: func(what option.Message) {
						if err := tx.Commit(); err != nil || !strings.HasPrefix(what.String(), "waiting for a lock on ") {
							t.Errorf("%v: %v", what, err)
						}
					}})
					wantRows(t, name, body(parts), []string{"1", "2", "3"})
				})
			})
		}
		all.Wait()
	})
}

func TestATableThatIsAlwaysBeingReplacedIsStillRead(t *testing.T) {
	dbtest.EachOf(t, database.Postgres, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, "CREATE TABLE r AS SELECT 1 AS id")
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() {
			for ctx.Err() == nil {
				_, _ = db.ExecContext(ctx, "TRUNCATE r; INSERT INTO r VALUES (1); SELECT pg_sleep(0.02)")
			}
		}()
		for range 10 {
			parts, _ := exported(t, Source{DB: u, Table: "r"}, Options{})
			wantRows(t, "", body(parts), []string{"1"})
		}
	})
}

func TestAWaitForALockIsNamedAndCanBeInterrupted(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, "CREATE TABLE orders (id integer)")
		lock := map[database.Dialect][2]string{
			database.SQLite:   {"COMMIT; BEGIN EXCLUSIVE", u.Path},
			database.Postgres: {"LOCK TABLE orders", "orders, behind process"},
			database.MySQL:    {"LOCK TABLES orders WRITE", "orders"},
		}[u.Dialect]
		uncommitted(t, u, lock[0])
		ctx, cancel := context.WithCancel(t.Context())
		var told string
		_, err := Write(ctx, io.Discard, Source{DB: u, Table: "orders"}, Options{Waiting: func(what option.Message) {
			told = what.String()
			cancel()
		}})
		if cancel(); !errors.Is(err, context.Canceled) || !strings.Contains(told, "lock on") || !strings.Contains(told, lock[1]) {
			t.Errorf("told %q, and got %v", told, err)
		}
	})
}

func TestPagesMakeDoWithTheConnectionsThatTheyGet(t *testing.T) {
	u := dbtest.New(t, database.Postgres)
	rows, want := sparse(20)
	db := dbtest.Open(t, u, createSparse)
	insert(t, db, u.Dialect, "t", rows)
	dbtest.Open(t, dbtest.Admin(u), "ALTER DATABASE "+u.Server().Path[1:]+" CONNECTION LIMIT 4")
	parts, result := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: "fetch=ranges", RowsPerFile: 2, Workers: 8})
	wantRows(t, "", body(parts), want)
	if !strings.Contains(fmt.Sprint(result.Notices), "another could not be opened") {
		t.Errorf("the notices are %v", result.Notices)
	}
}

func TestAUserWhoMayReadSomeColumnsCanExportThem(t *testing.T) {
	for _, dialect := range []database.Dialect{database.Postgres, database.MySQL} {
		dbtest.EachOf(t, dialect, func(t *testing.T, u database.URL) {
			admin := dbtest.Open(t, dbtest.Admin(u), createSparse, "INSERT INTO t VALUES (1, 'secret')", "GRANT SELECT (id) ON t TO ordinary")
			if dialect == database.MySQL {
				if _, err := admin.Exec("REVOKE ALL ON " + u.Server().Path[1:] + ".* FROM ordinary"); err != nil {
					t.Fatal(err)
				}
			}
			parts, _ := exported(t, Source{DB: u, Table: "t", Columns: []string{"id"}}, Options{})
			wantRows(t, "", body(parts), []string{"1"})
			if _, err := Write(t.Context(), io.Discard, Source{DB: u, Table: "t"}, Options{}); err == nil {
				t.Error("a part of the table passed for all of it")
			}
		})
	}
}

func TestAResultThatMySQLCutsIsAnError(t *testing.T) {
	dbtest.EachOf(t, database.MySQL, func(t *testing.T, u database.URL) {
		rows, _ := sparse(2000)
		const joined = "SELECT GROUP_CONCAT(id) AS ids FROM t"
		const hidden = "CREATE VIEW v AS SELECT 1/(a.id-a.id) AS ids FROM t a, (SELECT 1 FROM t LIMIT 40) b UNION ALL " + joined
		insert(t, dbtest.Open(t, u, createSparse, hidden), u.Dialect, "t", rows)
		short := withParameters(t, u, map[database.Dialect]string{u.Dialect: "&group_concat_max_len=1024"})
		for query, want := range map[string]string{
			joined:            "group_concat_max_len=",
			"SELECT * FROM v": "kept too few",
			"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 5000) SELECT * FROM n": "recursi",
			"SELECT REPEAT(name, 100000000) AS ids FROM t LIMIT 1":                                         "max_allowed_packet",
			"SELECT 1/(id-id) AS ids FROM t UNION ALL " + joined:                                           "cut the result short",
		} {
			for _, order := range [][]Order{nil, {{Column: "ids"}}} {
				if strings.HasPrefix(query, "WITH") {
					order = nil
				}
				_, err := Write(t.Context(), io.Discard, Source{DB: short, Query: query, OrderBy: order}, Options{})
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%s %v: %v", query, order, err)
				}
			}
		}
		long := withParameters(t, u, map[database.Dialect]string{u.Dialect: "&group_concat_max_len=1000000"})
		if parts, _ := exported(t, Source{DB: long, Query: joined}, Options{}); strings.Count(parts[0][1], ",") != len(rows)-1 {
			t.Errorf("the remedy gave %.50s…", parts[0][1])
		}
		_, result := exported(t, Source{DB: u, Query: "SELECT 1/(id-id) FROM t LIMIT 1000"}, Options{})
		if result.Rows != 1000 || fmt.Sprint(result.Notices) != "[the server warned: Division by 0]" {
			t.Errorf("another warning gave %+v", result)
		}
	})
}

func TestComputedDecimalsAreNumbersAndLongStoredOnesText(t *testing.T) {
	for _, dialect := range []database.Dialect{database.Postgres, database.MySQL} {
		dbtest.EachOf(t, dialect, func(t *testing.T, u database.URL) {
			const query = "SELECT id, exact, exact / 3 AS third, exact * 1000000 AS huge FROM t"
			dbtest.Open(t, u, "CREATE TABLE t (id integer PRIMARY KEY, exact decimal(22,8))",
				"INSERT INTO t VALUES (1, 1.5), (2, 3000000000.00000003)", "CREATE VIEW v AS "+query, "CREATE VIEW w AS SELECT * FROM v")
			for _, src := range []Source{{Query: query + " ORDER BY id"}, {Table: "w", OrderBy: []Order{{Column: "id"}}}} {
				src.DB = u
				parts, result := exported(t, src, Options{})
				wantRows(t, src.Table, body(parts), []string{"1 1.5 0.5 1500000", `2 "3000000000.00000003" 1000000000 "3000000000000000.03000000"`})
				want := `[wrote 2 values of more than 15 digits as text, which SUM passes over: 1 in column "exact", first in row 2; 1 in column "huge", first in row 2` +
					` rounded 1 value that the query computed to 15 digits: 1 in column "third", first in row 2]`
				if got := fmt.Sprint(result.Notices); got != want {
					t.Errorf("%s: the notices are %s", src.Table, got)
				}
			}
			parts, _ := exported(t, Source{DB: u, Query: "SELECT exact FROM t WHERE id = 2 UNION SELECT exact FROM t WHERE id = 3"}, Options{})
			wantRows(t, "a union", body(parts), []string{`"3000000000.00000003"`})
		})
	}
}

func TestMoneyIsANumber(t *testing.T) {
	u := dbtest.New(t, database.Postgres)
	dbtest.Open(t, u, "CREATE TABLE t (price money)", "INSERT INTO t VALUES (-1234.5), (-0.05), (12.5)")
	for _, src := range []Source{
		{DB: u, Query: "SELECT price FROM t WHERE price < 0::money"},
		{DB: u, Table: "t", Filters: []Filter{{"price", "lt", []string{"12.5"}}}, OrderBy: []Order{{Column: "price"}}},
	} {
		parts, _ := exported(t, src, Options{})
		wantRows(t, src.Query, parts[0], []string{`"price"`, "-1234.5", "-0.05"})
	}
}

func TestDecimalsAreShownWithTheirScale(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, "CREATE TABLE t (a decimal(10,2), b decimal(10,3), c decimal(10,0))", "INSERT INTO t VALUES (1234.5, -7, 12)")
		for _, strategy := range eachWrite() {
			var out bytes.Buffer
			if _, err := Write(t.Context(), &out, Source{DB: u, Table: "t"}, Options{Strategy: strategy, Workbook: true}); err != nil {
				t.Fatal(err)
			}
			file, err := excelize.OpenReader(&out)
			if err != nil {
				t.Fatal(err)
			}
			if rows, err := file.GetRows("Sheet1"); err != nil || !slices.Equal(rows[1], []string{"1234.50", "-7.000", "12"}) {
				t.Errorf("%s: %q, %v", strategy, rows, err)
			}
		}
	})
}
