package load_test

import (
	"strings"
	"testing"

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
		"date":         {"2024-02-29", "2023-02-29", "01/02/2024", "2024-01-02 10:00:00", "today"},
		"time(0)":      {"10:00:00", "10:00:00.5", "1000"},
	}
	eachDB(t, func(d db) {
		own := pick(d,
			[]values{{"decimal(30,2)": {"1.25", "1234567890123456.78"}, "string": {"7", "007", "1e3"}}},
			[]values{servers, {"timestamp(0)": {"2024-01-02T03:04:05", "2024-01-02 03:04:05.6", "2024-01-02 03:04:05+02"}, "boolean": {"true", "maybe"}}, {
				"money": {"1.50", "1.005"}, "name": {"a", strings.Repeat("a", 64)}, `"char"`: {"a", "ab"}, "price": {"1.5", "1.005"},
				"price[]": {`"{1.5,2}"`, `"{1,1.005}"`}, "varchar(2)[]": {`"{ab,cd}"`, "{abc}"}, "interval(0)": {"2 s", "1.5 s"},
				"interval year": {"", "1 year 3 days"}, "timestamptz": {"2024-01-02 03:04:05.123456+02", "2024-01-02 03:04:05.1234567"},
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
				"bit(8)": {"", "1"}, "year": {"2024", "24", "0024", "2024.4"}, "set('a','b')": {`"a,b"`, "2", "A"}, "binary(2)": {"é", "a"},
				"enum('🙂','a?')": {"a?", "2", "🙃"}, "float": {"0.1", "1e-60"},
			}})
		if d.url.Dialect == database.Postgres {
			d.exec("CREATE DOMAIN amount AS numeric(6,2)", "CREATE DOMAIN price AS amount", "CREATE TYPE visit AS (who text, day date, paid price)",
				"CREATE TYPE tag AS (code varchar(2))")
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
		d.wantFailure("n;price;text\n1;1,234;x\n", options, 2, "--decimal")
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
		if remedy := pick(d, "", "search_path=public", "/mysql"); remedy != "" {
			if err := into(pick(d, "", "public", "mysql") + ".t"); err == nil || !strings.Contains(err.Error(), remedy) {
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
	t.Parallel()
	d := oneDB(t, database.MySQL)
	d.wantFailure("id,v\n,a\n", load.Options{Types: map[string]string{"id": "serial"}, Key: []string{"id"}}, 2, "needs a value")
	d.exec("CREATE TABLE parent (k int PRIMARY KEY)",
		"CREATE TABLE t (k int, twice int AS (2 * k), at timestamp NOT NULL DEFAULT '2020-01-01', FOREIGN KEY (k) REFERENCES parent (k))")
	d.wantFailure("k,twice\n1,5\n", load.Options{}, 2, "computes")
	d.wantFailure("k,at\n1,\n", load.Options{}, 2, "needs a value")
}

func TestMySQLCharacterSets(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.MySQL)
	for _, charset := range []string{"utf8mb4", "latin1", "utf16"} {
		d.exec("CREATE TABLE t (n int, v varchar(2) CHARACTER SET " + charset + ")")
		d.mustLoad("n,v\n1,éß\n2,é\\\n", load.Options{})
		d.want("SELECT n, v, char_length(v) FROM t", "1|éß|2", `2|é\|2`)
		d.exec("DROP TABLE t")
	}
}
