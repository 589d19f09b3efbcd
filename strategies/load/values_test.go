package load_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/load"
	"github.com/bulkbench/bulkbench/strategies/records"
)

func quote(value string) string { return `"` + strings.ReplaceAll(value, `"`, `""`) + `"` }

func TestEveryStrategyKeepsValues(t *testing.T) {
	values := []string{
		`back\slash`, `ends\`, `"`, `'`, "tab\t", "line\nbreak", "cr\r\nlf", "\r", `\N`, `\.`, "\n\\.\n", "NULL", "null", "🙂",
		"007", "1e3", "", " ", "a", "A", "a ", "á", "?", "$1", "%_", "\x1a", `'); DROP TABLE t; --`,
	}
	csv, want := "k,v,w\n", []string{"bare|" + null + `|\N`}
	for _, value := range values {
		csv += quote(value) + "," + quote(value) + ",\n"
		want = append(want, value+"|"+value+"|"+null)
	}
	csv += "\n,,\n" + `bare,,\N`
	eachDB(t, func(d db) {
		for _, strategy := range d.offered(load.Strategies().All()...) {
			result := d.mustLoad(csv, load.Options{Strategy: strategy, Key: []string{"k"}, Workers: 3, BatchSize: 4, Format: records.Format{Null: []string{""}}})
			if result.Rows != int64(len(want)) || result.Empty != 2 || !result.Created {
				d.Errorf("%s: got %+v", strategy, result)
			}
			d.want("SELECT * FROM t", want...)
			d.wantTables("t")
			if _, err := d.pool.Exec("INSERT INTO t (k) VALUES ('a')"); err == nil {
				d.Errorf("%s: the table has no key", strategy)
			}
			d.exec("DROP TABLE t")
		}
	})
}

func TestManyBatchesOnManyConnections(t *testing.T) {
	const rows = 6000
	var csv strings.Builder
	var want []string
	csv.WriteString("a,b,v\n")
	for i := range rows {
		a, b, v := i*7919%rows/3-1000, i*7919%rows%3, strings.Repeat("x\t", i%800)+"."
		fmt.Fprintf(&csv, "%d,k%d,%s\n", a, b, v)
		want = append(want, fmt.Sprintf("%d|k%d|%s", a, b, v))
	}
	eachDB(t, func(d db) {
		for _, strategy := range []string{"", "index=sorted"} {
			options := load.Options{Strategy: strategy, Workers: 64, Key: []string{"a", "b"}, Types: map[string]string{"a": "bigint"}}
			options.Format.Delimiter = ','
			d.mustLoad(csv.String(), options)
			d.want("SELECT * FROM t", want...)
			d.exec("DROP TABLE t")
		}
	})
}

func TestLines(t *testing.T) {
	eachDB(t, func(d db) {
		want := []string{`"a",b`, " ", `\.`, "x", "y", "last"}
		for _, text := range []string{"title\n\"a\",b\n\n \n\\.\nx\ry\nlast", "\ufefftitle\r\n\"a\",b\r\n\r\n \r\n\\.\r\nx\ry\r\nlast\r\n"} {
			if result := d.mustLoad(text, load.Options{Lines: "v", Format: records.Format{Skip: 1}}); result.Empty != 1 {
				d.Errorf("got %+v", result)
			}
			d.want("SELECT v FROM t", want...)
			d.exec("DELETE FROM t")
		}
		d.mustLoad("a\rb\r", load.Options{Lines: "V"})
		d.wantFailure("c\n\xff\n", load.Options{Lines: "v"}, 2, "Encoding")
		if result := d.mustLoad("c\n\xff\n", load.Options{Lines: "v", Format: records.Format{SkipBad: true}}); result.Scan.Bad != 1 {
			d.Errorf("got %+v", result)
		}
		d.want("SELECT v FROM t", "a", "b", "c")

		if pick(d, false, true, false) {
			d.wantFailure("d\nn\x00l\n", load.Options{Lines: "v"}, 2, "NUL")
		} else {
			d.mustLoad("n\x00l\n", load.Options{Lines: "v"})
			d.want("SELECT v FROM t", "a", "b", "c", "n\x00l")
		}
	})
}

func TestNamesAreQuoted(t *testing.T) {
	eachDB(t, func(d db) {
		table, names := "my `t\"; DROP x.y?", []string{"select", "a`b\"c'?", "名 前", "$1 %s"}
		csv := quote(strings.Join(names, "\x00")) + "\na,b,c,d\n"
		csv = strings.ReplaceAll(csv, "\x00", `","`)
		for _, strategy := range []string{"index=live", "insert=batch"} {
			_, err := load.Run(d.Context(), blocks.Stream("in", strings.NewReader(csv)), d.url, table, load.Options{Strategy: strategy, Key: names[1:2]})
			if err != nil {
				d.Fatal(err)
			}
			csv = strings.Replace(csv, "a,b,", "a,B,", 1)
		}
		d.want("SELECT "+d.url.Dialect.QuoteList(names)+" FROM "+d.url.Dialect.Quote(table), "a|b|c|d", "a|B|c|d")
		d.wantFailure("a\nx\n", load.Options{Types: map[string]string{"a": "int); DROP TABLE x; --"}}, 0, "is not a type")
	})
}

func TestColumnsAreMatchedByName(t *testing.T) {
	eachDB(t, func(d db) {
		d.wantFailure("a,A\nx,y\n", load.Options{}, 0, "two columns")
		d.wantFailure("a,,b\nx,,y\nx,lost,y\n", load.Options{}, 3, "no name")
		d.wantFailure("", load.Options{}, 0, "is empty")
		d.wantFailure("a,b\nx,y\n", load.Options{Key: []string{"c"}}, 0, `no column is named "c"`)
		d.wantTables()

		d.mustLoad("a,b,\n", load.Options{})
		d.mustLoad("", load.Options{})
		d.mustLoad(" B ;a\nb1;a1\n", load.Options{})
		d.mustLoad("b\nb2\n", load.Options{})
		d.mustLoad("a3,b3\n", load.Options{Format: records.Format{NoHeader: true}})
		d.mustLoad("x,y\nb4,a4\n", load.Options{Columns: []string{"b", "a"}})
		d.wantFailure("a,c\nx,y\n", load.Options{}, 0, `no column "c"`)
		d.wantFailure("a,b\nx,y\n", load.Options{Key: []string{"a"}}, 0, "primary key is not")
		d.want("SELECT * FROM t", "a1|b1", null+"|b2", "a3|b3", "a4|b4")
	})
}

func TestCSVSpectrum(t *testing.T) {
	paths := samples.Glob(t, "csv-spectrum/*.csv")
	eachDB(t, func(d db) {
		for _, path := range paths {
			var objects []map[string]string
			answer, _ := os.ReadFile(strings.TrimSuffix(path, "csv") + "json")
			if err := json.Unmarshal(answer, &objects); err != nil {
				d.Fatal(err)
			}
			if _, err := load.Run(d.Context(), blocks.File(path), d.url, "t", load.Options{}); err != nil {
				d.Fatal(err)
			}
			var names, want []string
			for name := range objects[0] {
				names = append(names, name)
			}
			for _, object := range objects {
				var row []string
				for _, name := range names {
					row = append(row, object[name])
				}
				want = append(want, strings.Join(row, "|"))
			}
			d.want("SELECT "+d.url.Dialect.QuoteList(names)+" FROM t", want...)
			d.exec("DROP TABLE t")
		}
	})
}
