package load_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, test := range []struct {
		file string
		// asks is the option that a load without the format must name, if it cannot do without one.
		asks   option.Name
		format records.Format
		// want holds the names of the columns, and then the rows.
		want []string
	}{
		{"headerless-bank.csv", "NoHeader", records.Format{NoHeader: true},
			[]string{"column1|column2|column3", "07 Nov 2023|Salary|£500.00", "09 Oct 2023|Grocer|£20.00", "10 Dec 2023|Garage|£19.77"}},
		{"headerless-null.csv", "NoHeader", records.Format{NoHeader: true, Null: []string{`\N`}}, []string{"column1|column2", "Ann|" + null, "Bob|5", "Cy|6"}},
		{"one-column.csv", "Header", records.Format{Header: true}, []string{"tags", "red|blue", "green|red", "blue|red"}},
		{"comma-ends-rows.csv", "", records.Format{}, []string{"name|city|qty", "Ann|Leeds|none", "Bob|York|3", "Cy|Bath|4"}},
		{"padded-preamble.csv", "Skip", records.Format{Skip: 2}, []string{"Date|Text|Amount", "2024-01-02|Rent|-500", "2024-01-03|Pay|1900"}},
		{"bare-quotes.tsv", "Quote", records.Format{Quote: records.None},
			[]string{"id|title|year", `1|"Untitled|1983`, "2|Plain|1990", `3|Single 12"|1991`, "4|Last|1992"}},
		{"ditto-marks.tsv", "Quote", records.Format{Quote: records.None}, []string{"id|supplier|qty", "1|Acme|5", `2|"|9`, `3|"|2`, "4|Bolt|1"}},
		{"backslash-quotes.csv", "Escape", records.Format{Escape: true}, []string{"id|note", `1|a "big" box`, "2|plain"}},
		{"mysql-outfile.tsv", "Null", records.Format{Null: []string{`\N`}, Escape: true},
			[]string{"id|name|score", "1|Ann|" + null, "2|" + null + "|7", "3|line\nbreak|8"}},
		{"short-rows.csv", "Ragged", records.Format{Ragged: true}, []string{"a|b|c", "1|2|3", "4|5|" + null, "6|7|8"}},
	} {
		t.Run(test.file, func(t *testing.T) {
			d, source := oneDB(t, database.SQLite), blocks.File(filepath.Join("testdata", test.file))
			if test.asks != "" {
				if _, err := load.Run(t.Context(), source, d.url, "t", load.Options{}); !option.Asks(err, test.asks) {
					t.Errorf("got %v, want a question about %s", err, test.asks)
				}
				d.wantTables()
			}
			result, err := load.Run(t.Context(), source, d.url, "t", load.Options{Format: test.format})
			var names []string
			for _, c := range result.Columns {
				names = append(names, c.Name)
			}
			if got := strings.Join(names, "|"); err != nil || got != test.want[0] {
				t.Fatalf("got the columns %s, and %v", got, err)
			}
			d.want("SELECT * FROM t", test.want[1:]...)
		})
	}
}

func TestMixedLineEnds(t *testing.T) {
	t.Parallel()
	const text = "code\nA\rB\rC\r"
	d := oneDB(t, database.SQLite)
	d.wantFailure(text, load.Options{}, 2, "line ends")
	d.mustLoad(text, load.Options{Lines: "code", Format: records.Format{Skip: 1}})
	d.want("SELECT * FROM t", "A", "B", "C")
}

func TestNullMarkers(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.SQLite)
	format := records.Format{Null: []string{"N/A"}, Comment: "#"}
	d.mustLoad("n,word\n1,N/A\n# a comment\n\"N/A\",\"N/A\"\n", load.Options{Format: format, InferTypes: true})
	d.mustLoad("# a comment\nN/A\n", load.Options{Format: format, Lines: "word"})
	d.want("SELECT n + 1, word FROM t", "2|"+null, null+"|N/A", null+"|"+null)
}
