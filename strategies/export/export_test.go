package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

func TestEveryStrategyGivesTheSameParts(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		rows, want := sparse(100)
		insert(t, dbtest.Open(t, u, createSparse), u.Dialect, "t", rows)
		strategies := Strategies().All()
		if u.Dialect != database.SQLite {
			strategies = append(Strategies().Neighbours(), Strategies().Ladder...)
		}
		for i, strategy := range strategies {
			var out bytes.Buffer
			opts := Options{Strategy: strategy, RowsPerFile: 30, Workers: []int{1, 2, 64}[i%3], Name: "日志/x"}
			result, err := Write(t.Context(), &out, Source{DB: u, Table: "t"}, opts)
			if err != nil || result.Rows != 100 || result.Files != 4 || result.Notices != nil || result.Strategy != strategy {
				t.Fatalf("%s: %+v, %v", strategy, result, err)
			}
			names, parts := readZip(t, out.Bytes())
			wantRows(t, strategy, body(parts), want)
			for n, part := range parts {
				if names[n] != fmt.Sprintf("日志_x-%05d.xlsx", n+1) || part[0] != `"id" "name"` || len(part)-1 != min(30, 100-30*n) {
					t.Fatalf("%s: %s has %d rows under %s", strategy, names[n], len(part)-1, part[0])
				}
			}
		}
	})
}

func TestManyBatchesStayInOrder(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		rows, want := sparse(13_000)
		insert(t, dbtest.Open(t, u, createSparse), u.Dialect, "t", rows)
		for _, strategy := range []string{"", "fetch=ranges/write=direct"} {
			parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy, RowsPerFile: 9000, Workers: 5})
			wantRows(t, strategy, body(parts), want)
		}
	})
}

func TestNoRowsGiveAHeaderAndFullPartsNoEmptyOne(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, createSparse)
		for _, n := range []int{0, 10} {
			rows, want := sparse(n)
			insert(t, db, u.Dialect, "t", rows)
			for _, strategy := range Strategies().Ladder {
				parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy, RowsPerFile: 5})
				wantRows(t, strategy, body(parts), want)
				if len(parts) != max(n/5, 1) || parts[0][0] != `"id" "name"` {
					t.Errorf("%s: %d rows gave %q", strategy, n, parts)
				}
			}
		}
	})
}

func TestAFullSheetIsFollowedByAnother(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	rows, want := sparse(9000)
	insert(t, dbtest.Open(t, u, createSparse), u.Dialect, "t", rows)
	for _, strategy := range eachWrite() {
		all, result := exported(t, Source{DB: u, Table: "t", Where: "id < 350"}, Options{Strategy: strategy, Workbook: true, sheetRows: 10})
		wantRows(t, strategy, body(all), want[:20])
		if len(all) != 2 || len(all[1]) != 11 || all[1][0] != all[0][0] || result.Files != 1 {
			t.Errorf("%s: %q", strategy, all)
		}
	}
	// A batch of these rows has 0.4 MB of XML, and is bounded by 1.5 MB.
	for limit, sheets := range map[int64]int{1_700_000: 2, 2_000_000: 1} {
		all, _ := exported(t, Source{DB: u, Table: "t"}, Options{Workbook: true, sheetBytes: limit})
		wantRows(t, "by size", body(all), want)
		if len(all) != sheets {
			t.Errorf("a limit of %d bytes gave %d sheets, want %d", limit, len(all), sheets)
		}
	}
}

func TestEachRowComesOnceAndInOrderWhateverTheKey(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		const columns = " (a integer, b varchar(20), tie integer"
		db := dbtest.Open(t, u, "CREATE TABLE text_key"+columns+", PRIMARY KEY (b))",
			"CREATE TABLE composite"+columns+", PRIMARY KEY (a, b))", "CREATE TABLE no_key"+columns+")",
			"CREATE VIEW a_view AS SELECT * FROM composite")
		var rows [][]any
		var ascending []string
		var byTie [3][]string
		for i := range 60 {
			line := fmt.Sprintf(`%d "k'%03d" %d`, i/25, i, i%3)
			rows, ascending = append(rows, []any{i / 25, fmt.Sprintf("k'%03d", i), i % 3}), append(ascending, line)
			byTie[i%3] = append(byTie[i%3], line)
		}
		tied, descending := slices.Concat(byTie[:]...), slices.Clone(ascending)
		slices.Reverse(descending)
		slices.Reverse(rows)
		for _, table := range []string{"text_key", "composite", "no_key"} {
			insert(t, db, u.Dialect, table, rows)
		}
		for _, c := range []struct {
			src  Source
			want []string
		}{
			{Source{Table: "text_key"}, ascending},
			{Source{Table: "text_key", OrderBy: []Order{{"B", true}}}, descending},
			{Source{Table: "text_key", OrderBy: []Order{{"tie", false}}}, tied},
			{Source{Table: "text_key", Where: "tie = 1 OR tie = 9 -- a comment"}, byTie[1]},
			{Source{Table: "composite", Filters: []Filter{{"tie", "eq", []string{"2"}}}}, byTie[2]},
			{Source{Table: "composite", OrderBy: []Order{{"a", true}}}, descending},
			{Source{Table: "no_key", OrderBy: []Order{{"tie", false}, {"b", false}}}, tied},
			{Source{Table: "a_view", OrderBy: []Order{{"b", true}}}, descending},
			{Source{Query: "SELECT * FROM no_key ORDER BY tie, b; "}, tied},
			{Source{Query: "WITH w AS (SELECT * FROM no_key) SELECT * FROM w ORDER BY tie, b", Columns: []string{"a", "b", "tie"}}, tied},
			{Source{Query: "SELECT * FROM no_key ORDER BY b LIMIT 30", Where: "tie = 0"}, byTie[0][:10]},
		} {
			for _, strategy := range eachFetch()[1:] {
				c.src.DB = u
				parts, _ := exported(t, c.src, Options{Strategy: strategy, RowsPerFile: 7, Workers: 2})
				wantRows(t, fmt.Sprint(strategy, c.src), body(parts), c.want)
			}
		}
	})
}

func TestKeyRangesKeepSQLitesNullAndMixedKeys(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, "CREATE TABLE t (k int PRIMARY KEY)", "INSERT INTO t VALUES (x'ff'), ('a'), (2.5), (2), (1), (NULL)")
	parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: "fetch=ranges", RowsPerFile: 1})
	wantRows(t, "", body(parts), []string{"", "1", "2", "2.5", `"a"`, `"ff"`})
}

func TestRowsComeFromOneSnapshot(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, createSparse)
		if u.Dialect == database.SQLite {
			dbtest.Open(t, u, "PRAGMA journal_mode = WAL")
		}
		// There are more pages than the queue holds, so most are read after the change.
		rows, want := sparse(300)
		insert(t, db, u.Dialect, "t", rows)
		for _, strategy := range eachFetch() {
			change := sync.OnceFunc(func() {
				if _, err := db.Exec("UPDATE t SET id = -id - 1000, name = 'changed'"); err != nil {
					t.Error(err)
				}
			})
			parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy, RowsPerFile: 6, Workers: 3, Progress: func(int) { change() }})
			wantRows(t, strategy, body(parts), want)
			dbtest.Open(t, u, "DELETE FROM t")
			insert(t, db, u.Dialect, "t", rows)
		}
	})
}

func TestAQueryThatWritesIsRefused(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, createSparse, "INSERT INTO t VALUES (1, 'a')")
		queries := map[database.Dialect][]string{
			database.SQLite:   {"PRAGMA user_version = 1", "VACUUM INTO '" + t.TempDir() + "/copy'"},
			database.Postgres: {"WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d", "SELECT * INTO u FROM t"},
			database.MySQL:    {"SELECT * FROM t INTO OUTFILE '" + t.TempDir() + "/copy'", "SET @a = 1", "TRUNCATE t"},
		}[u.Dialect]
		queries = append(queries, "DELETE FROM t", "DROP TABLE t", "COMMIT", "INSERT INTO t VALUES (2, 'b') RETURNING id", "SELECT 1; DELETE FROM t")
		for _, query := range queries {
			_, err := Write(t.Context(), io.Discard, Source{DB: u, Query: query}, Options{})
			// MySQL proper has no RETURNING, and every database has its own words for two statements.
			if err == nil || !errors.Is(err, ErrWrites) && !strings.Contains(query, ";") && !strings.Contains(err.Error(), "RETURNING") {
				t.Errorf("%s: %v", query, err)
			}
		}
		var rows int
		if err := db.QueryRow("SELECT COUNT(*) FROM t").Scan(&rows); err != nil || rows != 1 {
			t.Errorf("the table has %d rows: %v", rows, err)
		}
	})
}

// failingWriter takes so many bytes.
type failingWriter struct{ room int }

var errFull = errors.New("full")

func (w *failingWriter) Write(data []byte) (int, error) {
	if w.room -= len(data); w.room < 0 {
		return 0, errFull
	}
	return len(data), nil
}

func TestAFailingWriterStopsEveryStrategy(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	rows, _ := sparse(100)
	insert(t, dbtest.Open(t, u, createSparse), u.Dialect, "t", rows)
	for i, strategy := range append(Strategies().Neighbours(), Strategies().Ladder...) {
		_, err := Write(t.Context(), &failingWriter{i % 2 * 5000}, Source{DB: u, Table: "t"}, Options{Strategy: strategy, RowsPerFile: 20})
		if !errors.Is(err, errFull) {
			t.Errorf("%s: %v", strategy, err)
		}
	}
}

func TestCancellingEndsTheQuery(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		dbtest.Open(t, u, createSparse)
		for _, query := range []string{endless, strings.Replace(endless, "a.n AS", "SUM(a.n + m.n) AS", 1)} {
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			_, err := Write(ctx, io.Discard, Source{DB: u, Query: query}, Options{})
			cancel()
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}
			waitUntilIdle(t, u)
		}
	})
}

// waitUntilIdle returns once the server has stopped running the endless query.
func waitUntilIdle(t *testing.T, u database.URL) {
	t.Helper()
	query := map[database.Dialect]string{
		database.Postgres: "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'WITH%'",
		database.MySQL:    "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'WITH%'",
		database.SQLite:   "SELECT 0",
	}[u.Dialect]
	db := dbtest.Open(t, u)
	eventually(t, "the query to end", func() bool {
		running := 0
		return db.QueryRow(query).Scan(&running) == nil && running == 0
	})
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestALostConnectionIsAnError(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		if u.Dialect == database.SQLite {
			return
		}
		db := dbtest.Open(t, u)
		kill := sync.OnceFunc(func() {
			statement := "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'WITH%'"
			if u.Dialect == database.MySQL {
				_ = db.QueryRow("SELECT CONCAT('KILL ', id) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'WITH%'").Scan(&statement)
			}
			if _, err := db.Exec(statement); err != nil {
				panic(err) // the export would never end
			}
		})
		if result, err := Write(t.Context(), io.Discard, Source{DB: u, Query: endless}, Options{Progress: func(int) { kill() }}); err == nil {
			t.Errorf("%+v passed for a whole export", result)
		}
	})
}
