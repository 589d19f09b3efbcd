package export

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

func TestSQLiteFiltersSeeEveryDateThatBecomesACell(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	spellings := []string{
		"'1990-01-02 01:30:00'", "'1990-01-02T01:30Z'", "'1990-01-02 09:30:00+08:00'", "'1990-01-02 09:30:00+08'",
		"'1990-01-02T07:00:00.000+0530'", "'1990-01-01 20:30:00 -0500 EST m=+0.25'", "unixepoch('1990-01-02 01:30')", "julianday('1990-01-02 01:30')",
	}
	dbtest.Open(t, u, "CREATE TABLE t (at datetime)", "INSERT INTO t VALUES ('soon'), (0), (19900102), ("+strings.Join(spellings, "), (")+")")
	parts, _ := exported(t, Source{DB: u, Table: "t", Filters: []Filter{{"at", "eq", []string{"1990-01-02T01:30:00"}}}}, Options{})
	want := make([]string, len(spellings))
	for i := range want {
		want[i] = "1990-01-02 01:30:00"
	}
	wantRows(t, "", body(parts), want)
}

func TestAQueryMayEndInASemicolonAndComments(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, createSparse)
		for _, query := range []string{"SELECT '; -- ' AS a; -- one\n-- two\n", "SELECT '; -- ' AS a"} {
			parts, _ := exported(t, Source{DB: u, Query: query, Columns: []string{"a"}}, Options{})
			wantRows(t, query, body(parts), []string{`"; -- "`})
		}
	})
}

func TestAPlaceholderWithoutAValueIsAnError(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, createSparse)
		if _, err := Write(t.Context(), io.Discard, Source{DB: u, Table: "t", Where: "id = " + u.Dialect.Placeholder(1)}, Options{}); err == nil {
			t.Error("no error")
		}
	})
}

func TestPostgresRefusals(t *testing.T) {
	u := dbtest.New(t, database.Postgres)
	dbtest.Open(t, u, "CREATE TABLE t (j json, span interval)")
	for _, c := range []struct {
		src  Source
		want error
	}{
		{Source{Query: "EXPLAIN ANALYZE CREATE TABLE made AS SELECT 1"}, ErrWrites},
		{Source{Query: "SELECT lo_create(0)"}, ErrWrites},
		{Source{Table: "t", OrderBy: []Order{{Column: "j"}}}, ErrSelection},
		{Source{Table: "t", Filters: []Filter{{"span", "eq", []string{"x"}}}}, ErrSelection},
	} {
		c.src.DB = u
		if _, err := Write(t.Context(), io.Discard, c.src, Options{}); !errors.Is(err, c.want) {
			t.Errorf("%v: %v", c.src, err)
		}
	}
}

func TestInvisibleColumnsCanBeNamedButNotByARequest(t *testing.T) {
	dbtest.EachOf(t, database.MySQL, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, "CREATE TABLE t (k integer DEFAULT 0 INVISIBLE PRIMARY KEY, a integer)", "INSERT INTO t (k, a) VALUES (2, 5), (1, 6)")
		for _, strategy := range eachFetch() {
			parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy})
			wantRows(t, strategy, body(parts), []string{"6", "5"})
			parts, _ = exported(t, Source{DB: u, Table: "t", Columns: []string{"a", "k"}, OrderBy: []Order{{"k", true}}}, Options{Strategy: strategy})
			wantRows(t, strategy, body(parts), []string{"5 2", "6 1"})
		}
		_, address := serve(t, Source{DB: u, Table: "t"}, HandlerOptions{})
		for params, want := range map[string]int{"&columns=a": 200, "&columns=k": 400, "&eq.k=1": 400} {
			if r := get(t, address+params); r.status != want {
				t.Errorf("%s: status %d", params, r.status)
			}
		}
	})
}

func TestASchemaBeforeADotGetsItsRemedy(t *testing.T) {
	u := dbtest.New(t, database.Postgres)
	dbtest.Open(t, u, "CREATE SCHEMA sales", "CREATE TABLE sales.t AS SELECT 1 AS n", `CREATE TABLE "v1.2" AS SELECT 2 AS n`)
	if _, err := Write(t.Context(), io.Discard, Source{DB: u, Table: "sales.t"}, Options{}); err == nil || !strings.Contains(err.Error(), "search_path=sales") {
		t.Errorf("got %v", err)
	}
	got, _ := exported(t, Source{DB: withParameters(t, u, map[database.Dialect]string{u.Dialect: "&search_path=sales"}), Table: "t"}, Options{})
	dotted, _ := exported(t, Source{DB: u, Table: "v1.2"}, Options{})
	wantRows(t, "rows", append(body(got), body(dotted)...), []string{"1", "2"})
}

func TestASQLiteFileThatIsCutShortIsAnError(t *testing.T) {
	for _, missing := range []int64{512, 4096} {
		u := dbtest.New(t, database.SQLite)
		dbtest.Open(t, u, "CREATE TABLE t AS SELECT 'text' AS a")
		if err := os.Truncate(u.Path, 2*4096-missing); err != nil {
			t.Fatal(err)
		}
		if _, err := Write(t.Context(), io.Discard, Source{DB: u, Table: "t"}, Options{}); err == nil || !strings.Contains(err.Error(), u.Path) {
			t.Errorf("without its last %d bytes: %v", missing, err)
		}
	}
}

func TestAVeryWideSQLiteTableKeepsARowThatEndsInNull(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, "CREATE TABLE t AS SELECT 1"+strings.Repeat(", NULL", 200))
	got, _ := exported(t, Source{DB: u, Table: "t"}, Options{})
	wantRows(t, "rows", body(got), []string{"1"})
}
