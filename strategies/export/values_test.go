package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// typed is a column's type, a value in SQL, and the cell that it must give two hours east of UTC.
type typed struct{ column, value, want string }

func typedValues(dialect database.Dialect) []typed {
	return append(map[database.Dialect][]typed{
		database.SQLite: {
			{"real", "9e999", `"Infinity"`},
			{"blob", "x'00ff'", `"00ff"`},
			{"text", "'2025-01-31'", `"2025-01-31"`},
			{"integer", "'abc'", `"abc"`},
			{"boolean", "5", "5"},
			{"boolean", "'false'", "false"},
			{"date", "'2025-02-30'", `"2025-02-30"`},
			{"date", "20250131", "20250131"},
			{"datetime", "'2025-01-31T09:30:00.25'", "2025-01-31 09:30:00.25"},
			{"datetime", "'2025-01-31T09:30:00Z'", "2025-01-31 11:30:00"},
			{"datetime", "'2025-01-31 09:30:00 +0800 CST'", "2025-01-31 03:30:00"},
			{"datetime", "'2025-01-31 09:30:00.5 +0800 CST m=+0.25'", "2025-01-31 03:30:00.5"},
			{"datetime", "'2025-01-31 09:30'", "2025-01-31 09:30:00"},
			{"datetime", "unixepoch('2025-01-31 09:30:00')", "2025-01-31 11:30:00"},
			{"datetime", "julianday('2025-01-31 09:30:00')", "2025-01-31 09:30:00"},
			{"datetime", "20240131", "20240131"},
			{"datetime", "45293.5", "45293.5"},
			{"datetime", "0", "0"},
			{"datetime", "202401310930", "202401310930"},
			{"datetime", "-315619199", "1960-01-01 02:00:01"},
			{"date", "86400", "1970-01-02 00:00:00"},
			{"datetime", "1738315800000", "1738315800000"},
		},
		database.Postgres: {
			{"float8", "'NaN'", `"NaN"`},
			{"float4", "0.1", "0.1"},
			{"numeric", "'NaN'", `"NaN"`},
			{"numeric", "1234567890.123456", `"1234567890.123456"`},
			{"numeric(30,20)", "1.5", "1.5"},
			{"money", "1234.5", "1234.5"},
			{"bytea", `'\x00ff'`, `"00ff"`},
			{"timestamp", "'2025-01-31 09:30:00.25'", "2025-01-31 09:30:00.25"},
			{"timestamp", "'9999-12-31 23:59:59.999999'", `"9999-12-31 23:59:59.999999"`},
			{"timestamp", "'infinity'", `"infinity"`},
			{"date", "'0044-03-15 BC'", `"0044-03-15 BC"`},
			{"timestamptz", "'2025-01-31 09:30:00+05:30'", "2025-01-31 06:00:00"},
			{"timetz", "'23:30:00+00'", "1899-12-30 01:30:00"},
			{"time", "'24:00:00'", "1899-12-31 00:00:00"},
			{"integer[]", "'{1,2}'", `"{1,2}"`},
		},
		database.MySQL: {
			{"float", "0.1", "0.1"},
			{"float", "1234567", "1234567"},
			{"bigint unsigned", "18446744073709551615", `"18446744073709551615"`},
			{"decimal(20,6)", "1234567890.123456", `"1234567890.123456"`},
			{"boolean", "5", "5"},
			{"tinyint", "1", "1"},
			{"bit(10)", "513", "513"},
			{"varbinary(9)", "x'00ff'", `"00ff"`},
			{"enum('x','y')", "'y'", `"y"`},
			{"year", "2025", "2025"},
			{"datetime(6)", "'2025-01-31 09:30:00.25'", "2025-01-31 09:30:00.25"},
			{"timestamp NULL", "FROM_UNIXTIME(1738315800)", "2025-01-31 11:30:00"},
			{"time", "'100:00:00'", "1900-01-03 04:00:00"},
			{"time", "'-01:00:00'", `"-01:00:00"`},
		},
	}[dialect], []typed{
		{"bigint", "-999999999999999", "-999999999999999"},
		{"bigint", "1000000000000000", `"1000000000000000"`},
		{"integer", "NULL", "-"},
		{"double precision", "0.123456789012345", "0.123456789012345"},
		{"double precision", "1e20", "100000000000000000000"},
		{"decimal(10,2)", "-12.50", "-12.5"},
		{"boolean", "true", "true"},
		{"date", "'2025-01-31'", "2025-01-31 00:00:00"},
		{"date", "'1900-03-01'", "1900-03-01 00:00:00"},
		{"date", "'1899-12-31'", `"1899-12-31"`},
		{"time", "'09:30:01'", "1899-12-30 09:30:01"},
		{"varchar(9)", "'007'", `"007"`},
	}...)
}

func TestValuesBecomeTypedCells(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		var columns, values, want []string
		for i, v := range typedValues(u.Dialect) {
			columns, values, want = append(columns, fmt.Sprint("c", i, " ", v.column)), append(values, v.value), append(want, v.want)
		}
		dbtest.Open(t, u, "CREATE TABLE t ("+strings.Join(columns, ",")+")", "INSERT INTO t VALUES ("+strings.Join(values, ",")+")")
		// The session's own settings must make no difference.
		if u.Dialect == database.Postgres {
			dbtest.Open(t, u, "ALTER DATABASE "+u.Server().Path[1:]+" SET extra_float_digits = 0")
		}
		u = withParameters(t, u, map[database.Dialect]string{
			database.Postgres: "&timezone=Asia/Kolkata&datestyle=German",
			database.MySQL:    "&time_zone=%27-07:00%27&parseTime=true",
		})
		for _, strategy := range eachWrite() {
			parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy, Location: time.FixedZone("", 2*3600)})
			if got, want := parts[0][1], strings.Join(want, " "); got != want {
				t.Errorf("%s:\n got %s\nwant %s", strategy, got, want)
			}
		}
	})
}

func withParameters(t *testing.T, u database.URL, parameters map[database.Dialect]string) database.URL {
	t.Helper()
	u, err := database.Parse(u.Reveal() + parameters[u.Dialect])
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestMySQLSelectsInItsOwnZoneAndShowsTimestampsInUTC(t *testing.T) {
	dbtest.EachOf(t, database.MySQL, testMySQLZones)
}

func testMySQLZones(t *testing.T, u database.URL) {
	u = withParameters(t, u, map[database.Dialect]string{database.MySQL: "&time_zone=%27%2B08:00%27"})
	dbtest.Open(t, u, "CREATE TABLE t (id integer PRIMARY KEY, moment timestamp(3) NULL, seen datetime)",
		"INSERT IGNORE INTO t VALUES (1, '2025-01-31 09:30:00.25', NOW()), (2, 0, NOW()), (3, NULL, NOW())")
	const header, first, zero = `"id" "moment"`, "1 2025-01-31 01:30:00.25", `2 "0000-00-00 00:00:00.000"`
	columns := []string{"id", "moment"}
	for _, c := range []struct {
		src  Source
		want []string
	}{
		{Source{Table: "t", Columns: columns, Where: "seen <= NOW()"}, []string{header, first, zero, "3"}},
		{Source{Table: "t", Columns: columns, Where: "moment = '2025-01-31 09:30:00.25'"}, []string{header, first}},
		{Source{Table: "t", Columns: columns, Filters: []Filter{{"moment", "eq", []string{"2025-01-31T01:30:00.25Z"}}}}, []string{header, first}},
		{Source{Query: "SELECT id, moment FROM t WHERE seen <= NOW() ORDER BY id DESC"}, []string{header, "3", zero, first}},
		{Source{Query: "SELECT id, id FROM t WHERE id = 1 AND seen <= NOW()"}, []string{`"id" "id"`, "1 1"}},
	} {
		c.src.DB = u
		for _, strategy := range eachFetch() {
			parts, _ := exported(t, c.src, Options{Strategy: strategy})
			wantRows(t, fmt.Sprint(strategy, c.src), parts[0], c.want)
		}
	}
	if _, err := Write(t.Context(), io.Discard, Source{DB: u, Query: "SELECT moment, moment FROM t"}, Options{}); err == nil || !strings.Contains(err.Error(), "distinct names") {
		t.Errorf("two columns of one name: %v", err)
	}
}

var awkwardTexts = []string{
	"=1+1", "+1", "@a", "007", "1e5", "TRUE", "", " ", "  outer  ", "\ttab\t", "two\nlines\n", "cr\r\nlf", "\x01\x1f\x7f",
	"_x000D_", "_x005F_", "_x0041_x0042_", "_x0041\x01", "\x01x0041_", "_x12_", "a_b", "<&>\"']]>", "&amp;",
	"\uFFFE\uFFFF\uFFFD\uFDD0", "全角，😀 é",
}

func TestTextStaysAsItIs(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		const heading = "<a & _x0041_>"
		db := dbtest.Open(t, u, "CREATE TABLE t (id integer PRIMARY KEY, "+u.Dialect.Quote(heading)+" text)")
		var rows [][]any
		want := []string{`"id" "` + heading + `"`}
		for i, text := range awkwardTexts {
			rows, want = append(rows, []any{i, text}), append(want, fmt.Sprintf("%d %q", i, text))
		}
		insert(t, db, u.Dialect, "t", rows)
		for _, strategy := range eachWrite() {
			parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy})
			wantRows(t, strategy, parts[0], want)
		}
	})
}

func TestSQLiteTextInOtherEncodings(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	db := dbtest.Open(t, u)
	if _, err := db.Exec("PRAGMA encoding = 'UTF-16le'; CREATE TABLE t (a); INSERT INTO t VALUES ('北京 é')"); err != nil {
		t.Fatal(err)
	}
	parts, _ := exported(t, Source{DB: u, Table: "t"}, Options{})
	wantRows(t, "UTF-16", body(parts), []string{`"北京 é"`})

	u = dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, "CREATE TABLE t (a)", "INSERT INTO t VALUES ('a'), (CAST(x'b1b1' AS text))")
	if _, err := Write(t.Context(), io.Discard, Source{DB: u, Table: "t"}, Options{}); !errors.Is(err, errNotUTF8) {
		t.Errorf("GBK: %v", err)
	}
}

func TestALongValueIsAnErrorUnlessTruncated(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	fits := strings.Repeat("中", 32767)
	insert(t, dbtest.Open(t, u, "CREATE TABLE t (id integer PRIMARY KEY, body)"), u.Dialect, "t", [][]any{
		{1, fits}, {2, fits}, {3, strings.Repeat("😀", 16384)}, {4, fits + fits}, {5, bytes.Repeat([]byte{0xAB}, 16384)},
	})
	for _, strategy := range eachWrite() {
		_, err := Write(t.Context(), io.Discard, Source{DB: u, Table: "t"}, Options{Strategy: strategy})
		if !errors.Is(err, ErrTooLong) || !strings.HasPrefix(err.Error(), `row 3, column "body"`) {
			t.Errorf("%s: %v", strategy, err)
		}
		parts, result := exported(t, Source{DB: u, Table: "t"}, Options{Strategy: strategy, Truncate: true})
		wantRows(t, strategy, body(parts), []string{
			`1 "` + fits + `"`, `2 "` + fits + `"`, `3 "` + strings.Repeat("😀", 16383) + `"`, `4 "` + fits + `"`,
			`5 "` + strings.Repeat("ab", 16383) + `a"`,
		})
		if result.Truncated != 3 {
			t.Errorf("%s: %d cut", strategy, result.Truncated)
		}
	}
}

func TestASparseTableComesOutNearlyAsSmallAsFromExcelize(t *testing.T) {
	const width = 10
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([][]any, 5000)
	for i := range rows {
		rows[i] = make([]any, 1+width)
		rows[i][0] = i
		for column := 1; column <= width; column++ {
			if random.IntN(10) == 0 {
				rows[i][column] = []any{random.IntN(100_000), fmt.Sprint("user", random.IntN(5000))}[column%2]
			}
		}
	}
	u := dbtest.New(t, database.SQLite)
	insert(t, dbtest.Open(t, u, "CREATE TABLE t (id, a, b, c, d, e, f, g, h, i, j)"), u.Dialect, "t", rows)
	var ours, theirs bytes.Buffer
	for strategy, out := range map[string]*bytes.Buffer{"": &ours, "write=streamwriter": &theirs} {
		if _, err := Write(t.Context(), out, Source{DB: u, Table: "t"}, Options{Strategy: strategy}); err != nil {
			t.Fatal(err)
		}
	}
	if ours.Len() > theirs.Len()*5/4 {
		t.Errorf("%d bytes, against %d", ours.Len(), theirs.Len())
	}
}
