package load_test

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// null stands for NULL in rows that are read back.
const null = "<null>"

// db is a database to load into and to look at.
type db struct {
	*testing.T
	url  database.URL
	pool *sql.DB
}

func eachDB(t *testing.T, test func(db db)) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, u database.URL) { test(at(t, u)) })
}

func eachOf(t *testing.T, dialect database.Dialect, test func(db db)) {
	t.Parallel()
	dbtest.EachOf(t, dialect, func(t *testing.T, u database.URL) { test(at(t, u)) })
}

func oneDB(t *testing.T, dialect database.Dialect) db { return at(t, dbtest.New(t, dialect)) }

func at(t *testing.T, u database.URL) db { return db{t, u, dbtest.Open(t, u)} }

func (d db) on(kind dbserver.Kind) bool { return dbtest.KindOf(d.url) == kind }

// admin returns the same database, for the server's administrator.
func (d db) admin() db { return at(d.T, dbtest.Admin(d.url)) }

// newUser returns the same MySQL database, for a new user who has the given rights on it.
func (d db) newUser(rights string) db {
	u := d.url.Server()
	name := u.Path[1:]
	d.admin().exec("CREATE USER "+name+"@localhost", "GRANT "+rights+" ON "+name+".* TO "+name+"@localhost")
	u.User = url.User(name)
	parsed, _ := database.Parse(u.String())
	return at(d.T, parsed)
}

// eventually waits until a query gives one row with the wanted values.
func (d db) eventually(query, want string) {
	d.Helper()
	for end := time.Now().Add(time.Minute); time.Now().Before(end) && !slices.Equal(d.query(query), []string{want}); {
		time.Sleep(20 * time.Millisecond)
	}
	d.want(query, want)
}

// pick returns the one of three that is for this database.
func pick[T any](d db, sqlite, postgres, mysql T) T {
	return map[database.Dialect]T{database.SQLite: sqlite, database.Postgres: postgres, database.MySQL: mysql}[d.url.Dialect]
}

func (d db) exec(statements ...string) {
	d.Helper()
	for _, statement := range statements {
		if _, err := d.pool.Exec(statement); err != nil {
			d.Fatalf("%s: %v", statement, err)
		}
	}
}

// query returns rows with their values joined by |.
func (d db) query(query string) []string {
	d.Helper()
	rows, err := d.pool.Query(query)
	if err != nil {
		d.Fatalf("%s: %v", query, err)
	}
	defer rows.Close()
	names, _ := rows.Columns()
	var found []string
	for rows.Next() {
		cells, into, texts := make([]sql.NullString, len(names)), make([]any, len(names)), make([]string, len(names))
		for i := range cells {
			into[i] = &cells[i]
		}
		if err := rows.Scan(into...); err != nil {
			d.Fatal(err)
		}
		for i, cell := range cells {
			if texts[i] = cell.String; !cell.Valid {
				texts[i] = null
			}
		}
		found = append(found, strings.Join(texts, "|"))
	}
	if err := rows.Err(); err != nil {
		d.Fatal(err)
	}
	return found
}

// want checks a query's rows, in any order.
func (d db) want(query string, want ...string) {
	d.Helper()
	got := d.query(query)
	slices.Sort(got)
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		d.Errorf("%s\n got %.1500s\nwant %.1500s", query, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
	}
}

func (d db) tablesQuery() string {
	return pick(d, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'", "SELECT tablename FROM pg_tables WHERE schemaname = 'public'", "SHOW TABLES")
}

func (d db) wantTables(names ...string) {
	d.Helper()
	d.want(d.tablesQuery(), names...)
}

// load loads text into the table t.
func (d db) load(text string, options load.Options) (load.Result, error) {
	return load.Run(d.Context(), blocks.Stream("in.csv", strings.NewReader(text)), d.url, "t", options)
}

func (d db) mustLoad(text string, options load.Options) load.Result {
	d.Helper()
	result, err := d.load(text, options)
	if err != nil {
		d.Fatalf("%s: %v", options.Strategy, err)
	}
	return result
}

// wantFailure checks that a load fails at a line, or at none if that is zero, with a message that holds the phrase.
func (d db) wantFailure(text string, options load.Options, line int64, phrase string) {
	d.Helper()
	_, err := d.load(text, options)
	var got int64
	if place, ok := errors.AsType[*blocks.LineError](err); ok {
		got = place.Line
	}
	if err == nil || got != line || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "staging") || strings.Contains(err.Error(), "sent with it") {
		d.Errorf("%s: loading %.80q gave the error %v; want line %d and %q", options.Strategy, text, err, line, phrase)
	}
}

// offered leaves out the strategies that need LOAD DATA LOCAL where the server has it off.
func (d db) offered(names ...string) []string {
	if d.url.Dialect != database.MySQL || d.query("SELECT @@local_infile")[0] == "1" {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return strings.Contains(name, "=bulk") || strings.Contains(name, "=parallel")
	})
}

// appenders lists the ways of inserting that can append.
func (d db) appenders() []string {
	return d.offered("insert=prepared", "insert=batch", "insert=bulk", "insert=auto")
}

func (d db) wantRefusal(text string, options load.Options) {
	d.Helper()
	if _, err := d.load(text, options); !errors.Is(err, axis.ErrUnavailable) {
		d.Errorf("%s was not refused: %v", options.Strategy, err)
	}
}

// numbered returns a CSV whose row on line n is "kn,n", up to the given line.
func numbered(lastLine int) string {
	var csv strings.Builder
	csv.WriteString("k,v\n")
	for line := 2; line <= lastLine; line++ {
		fmt.Fprintf(&csv, "k%d,%d\n", line, line)
	}
	return csv.String()
}
