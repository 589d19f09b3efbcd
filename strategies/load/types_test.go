package load_test

import (
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
	"github.com/bulkbench/bulkbench/strategies/records"
)

func TestNothingIsCutOrCoerced(t *testing.T) {
	// Each type has a value that it takes, and some that a database would change without an error.
	type values map[string][]string
	everywhere := values{
		"bigint":           {"9223372036854775807", "1.5", "abc", "12abc", `""`, "9223372036854775808"},
		"double precision": {"1.5", "1e999", "x"},
	}
	servers := values{
		"smallint":     {"1", "70000"},
		"decimal(6,2)": {"1.50", "1.005", "123456"},
		"varchar(3)":   {"äöü", "abcd", "abc "},
		"char(3)":      {"ab", "ab "},
		"date":         {"2024-02-29", "2023-02-29", "01/02/2024", "2024-01-02 10:00:00", "today", "2024.123", "2024-01-02 -05:00"},
		"time(0)":      {"10:00:00", "10:00:00.5", "1000", "23:59:60", "10:30.0"},
	}
	eachDB(t, func(d db) {
		own := pick(d,
			[]values{{"decimal(30,2)": {"1.25", "1234567890123456.78"}, "string": {"7", "007", "1e3"}}},
			[]values{servers, {"timestamp(0)": {"2024-01-02T03:04:05", "2024-01-02 03:04:05.6", "2024-01-02 03:04:05+02", "2024-01-02 -05:00", "2016-12-31 23:59:60", "2024-01-02 24:00"}, "boolean": {"true", "maybe"}}, {
				"money": {"1.50", "1.005"}, "name": {"a", strings.Repeat("a", 64)}, `"char"`: {"a", "ab"}, "price": {"1.5", "1.005"},
				"price[]": {`"{1.5,2}"`, `"{1,1.005}"`}, "varchar(2)[]": {`"{ab,cd}"`, "{abc}"}, "interval(0)": {"2 s", "1.5 s"},
				"interval year": {"", "1 year 3 days"}, "timestamptz": {"2024-01-02 03:04:05.123456+02", "2024-01-02 03:04:05.1234567", "2024-03-10 02:30 America/New_York"},
				"jsonb": {`"{""a"":{""a"":1e400},""b"":""a:""}"`, `"{""a"":1,""\u0061"":2}"`}, "money[]": {"{1.50}", `"{""12,50""}"`},
			}, {
				"date[]":      {`"[0:2]={2024-01-02, NULL ,""2024-03-04""}"`, `"{{2024-01-02},{01/02/2024}}"`, "{today}", "{2024-01-02 10:00}"},
				"timestamp[]": {`"{""2024-01-02 03:04:05"",2024-01-02\ 03:04}"`, "{2024-01-02 03:04:05+02}"},
				"daterange":   {`"[2024-01-02,)"`, `"[01/02/2024,2024-12-31)"`, `"(,1.2.2024]"`},
				"tstzrange[]": {`"{empty,""[\""2024-01-02 03:04+02\"",infinity)""}"`, `"{""[\""01/02/2024 03:04\"",)""}"`},
				"visit":       {`"(""01/02, """"x"""""",2024-01-02,1.5)"`, `"(a,01/02/2024,1)"`, `"(a,,1.005)"`},
				"tag":         {"(ab) ", "(    )"},
				"char(2)[]":   {`"{ ab , c }"`, `"{""a ""}"`},
			}},
			[]values{servers, {
				"datetime": {"2024-01-02T03:04:05", "2024-01-02 03:04:05.6", "2024-01-02 03:04:05Z"}, "boolean": {"true", "maybe"},
				"enum('a','b''c')": {"b'c", "2", "A"}, "varchar(9) CHARACTER SET latin1": {"é", "🙂"}, "tinytext": {"a", "a" + strings.Repeat(" ", 300)},
				"bit(8)": {"", "1"}, "year": {"2024", "24", "0024", "2024.4"}, "set('a','b')": {`"a,b"`, "2", "A", `"a,a"`, `"a,,b"`}, "binary(2)": {"é", "a"},
				"enum('🙂','a?')": {"a?", "2", "🙃"}, "float": {"0.1", "1e-60"},
			}})
		if d.url.Dialect == database.Postgres {
			d.exec("CREATE DOMAIN amount AS numeric(6,2)", "CREATE DOMAIN price AS amount", "CREATE TYPE visit AS (who text, day date, paid price)",
				"CREATE TYPE tag AS (code varchar(2))")
		}
		if d.on(dbserver.MySQL) {
			own = append(own, values{"json": {`"[18446744073709551615,-0.10,1e22]"`, "[12345678901234567890123]", "0.12345678901234567890", "-9223372036854775809", "1e-999", `"{""a"":1,""a"":2}"`}})
		}
		for _, types := range append(own, everywhere) {
			for declared, values := range types {
				d.exec("CREATE TABLE t (k text, v " + declared + ")")
				good := "k,v\nk," + values[0] + "\n"
				for _, strategy := range []string{"insert=batch", "insert=auto"} {
					options := load.Options{Strategy: strategy, Format: records.Format{Decimal: '.'}}
					for _, bad := range values[1:] {
						d.wantFailure(good+"k,"+bad+"\nk,\n", options, 3, "")
					}
					d.mustLoad(good, options)
				}
				d.want("SELECT count(*) FROM t", "2")
				d.exec("DROP TABLE t")
			}
		}
	})
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	eachDB(t, func(d db) {
		options := load.Options{Types: map[string]string{"N": "bigint", "price": "decimal(9,2)"}}
		d.wantFailure("n;price;text\n1;1,234;x\n", options, 2, "Decimal")
		d.mustLoad("n;price;text\n 007 ;1.234,25; 1,5 \n-3; ;007\n", options)
		d.want("SELECT * FROM t", "7|1234.25| 1,5 ", "-3|"+null+"|007")

		options.Format.SkipBad = true
		if result := d.mustLoad("n,price\n1,0.25\nx,2\n3\n4,\n", options); result.Rows != 2 || result.Scan.Bad != 2 {
			d.Errorf("got %+v", result)
		}
		d.want("SELECT n FROM t", "7", "-3", "1", "4")
	})
}

func TestASchemaBeforeADotIsNotTakenForPartOfAName(t *testing.T) {
	eachDB(t, func(d db) {
		into := func(table string) error {
			_, err := load.Run(d.Context(), blocks.Stream("in", strings.NewReader(numbered(2))), d.url, table, load.Options{})
			return err
		}
		if remedy := pick(d, "", "search_path=public", "/information_schema"); remedy != "" {
			if err := into(pick(d, "", "public", "information_schema") + ".t"); err == nil || !strings.Contains(err.Error(), remedy) {
				d.Errorf("got %v", err)
			}
		}
		if err := into("订单 v1.2"); err != nil {
			d.Error(err)
		}
		d.wantTables("订单 v1.2")
	})
}

func TestKeyLimits(t *testing.T) {
	eachDB(t, func(d db) {
		options := load.Options{Key: []string{"k"}}
		d.wantFailure("k,v\na,x\n,x\n", options, 3, "needs a value")
		if d.url.Dialect != database.SQLite {
			d.wantFailure("k,v\n"+strings.Repeat("🙂", pick(d, 0, 651, 769))+",x\n", options, 2, "is longer")
		}
		d.mustLoad("k,v\n"+strings.Repeat("🙂", pick(d, 9000, 650, 768))+",x\n", options)
		d.wantTables("t")
	})
}

func TestMySQLMakesUpNoValue(t *testing.T) {
	eachOf(t, database.MySQL, func(d db) {
		d.wantFailure("id,v\n,a\n", load.Options{Types: map[string]string{"id": "serial"}, Key: []string{"id"}}, 2, "needs a value")
		d.exec("CREATE TABLE parent (k int PRIMARY KEY)",
			"CREATE TABLE t (k int, twice int AS (2 * k), at timestamp NOT NULL DEFAULT '2020-01-01', FOREIGN KEY (k) REFERENCES parent (k))")
		d.wantFailure("k,twice\n1,5\n", load.Options{}, 2, "computes")
		d.wantFailure("k,at\n1,\n", load.Options{}, 2, "needs a value")
	})
}

func TestMySQLCharacterSets(t *testing.T) {
	eachOf(t, database.MySQL, func(d db) {
		for _, charset := range []string{"utf8mb4", "latin1", "utf16"} {
			d.exec("CREATE TABLE t (n int, v varchar(2) CHARACTER SET " + charset + ")")
			d.mustLoad("n,v\n1,éß\n2,é\\\n", load.Options{})
			d.want("SELECT n, v, char_length(v) FROM t", "1|éß|2", `2|é\|2`)
			d.exec("DROP TABLE t")
		}
	})
}

func TestMoneyIsReadLikeAnyNumber(t *testing.T) {
	eachOf(t, database.Postgres, func(d db) {
		d.mustLoad("item;price\ntea;12,50\nvan;1.234,00\n", load.Options{Types: map[string]string{"price": "money"}})
		d.mustLoad("item,price\nhat,\"$1,250.75\"\n", load.Options{})
		d.want("SELECT price::numeric FROM t", "12.50", "1234.00", "1250.75")
	})
}

func TestPercentSigns(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.SQLite)
	options := load.Options{Types: map[string]string{"v": "decimal(5,2)"}, Format: records.Format{SkipBad: true}}
	d.wantFailure("v\n50%\n0.5\n", options, 3, "write them all one way")
	if result := d.mustLoad("v\n50%\n0\n", options); len(result.Notices) != 1 {
		t.Errorf("got the notices %v", result.Notices)
	}
	d.want("SELECT v FROM t", "50", "0")
}

func TestALocalTimeThatNeverCameIsRefused(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.Postgres)
	d.exec("CREATE TABLE t (at timestamptz)")
	d.url, _ = database.Parse(d.url.Reveal() + "&timezone=Europe/Berlin")
	d.wantFailure("at\n2024-03-31 01:59\n2024-03-31 02:30\n", load.Options{}, 3, "Europe/Berlin")
	d.mustLoad("at\n2024-03-31 03:00\n2024-03-31 02:30Z\n", load.Options{})
	d.want("SELECT to_char(at AT TIME ZONE 'UTC', 'HH24:MI') FROM t", "01:00", "02:30")
}

func TestDateFormat(t *testing.T) {
	eachDB(t, func(d db) {
		d.exec("CREATE TABLE t (day date, at " + pick(d, "datetime", "timestamp", "datetime") + ")")
		for _, date := range []string{"31/12/2026", "12/31/2026", "31.12.2026", "31 Dec 2026"} {
			d.wantFailure("day\n2026-12-31\n"+date+"\n", load.Options{}, 3, "DateFormat")
		}
		d.wantFailure("day\n12/31/2026\n", load.Options{DateFormat: "dmy"}, 2, "DateFormat")
		d.wantFailure("day\n31/12/26\n", load.Options{DateFormat: "dmy"}, 2, "century")
		d.mustLoad("day;at\n02/01/2026;2.1.2026 23:05\n2 Jan 2026;2026/01/02 23:05:00\n", load.Options{DateFormat: "dmy"})
		d.mustLoad("day;at\n01/02/2026;1/2/2026 11:05 PM\n02-JAN-2026;January 2, 2026 11:05:00 pm\n", load.Options{DateFormat: "mdy"})
		d.want("SELECT count(*) FROM t WHERE day = '2026-01-02' AND at = '2026-01-02 23:05:00'", "4")
	})
}
