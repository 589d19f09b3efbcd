package load_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// loadFiles loads a folder of files named 1.csv, 2.csv and so on.
func (d db) loadFiles(options load.Options, texts ...string) (load.Result, error) {
	folder := d.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i+1, ".csv")), []byte(text), 0o600); err != nil {
			d.Fatal(err)
		}
	}
	return load.Run(d.Context(), blocks.File(folder), d.url, "t", options)
}

func TestSeveralFilesAreLoadedAllOrNone(t *testing.T) {
	const first = "k,v\na,1.5\nb,2\n"
	eachDB(t, func(d db) {
		options := load.Options{Key: []string{"k"}, Types: map[string]string{"v": "decimal(4,2)"}}
		for second, phrase := range map[string]string{
			"v;k\n3;c\nx;d\n": "2.csv: line 3", "v,k\n3,c\n4,a\n": "1.csv; remove", "k,v,w\nc,3,lost\n": `"w"`, "k\nc\n": `"v"`,
		} {
			if _, err := d.loadFiles(options, first, second); err == nil || !strings.Contains(err.Error(), phrase) {
				d.Errorf("%q gave %v, want %q", second, err, phrase)
			}
			d.wantTables()
		}
		if _, err := d.loadFiles(options, first, "", " V ;k\r\n3,25;c\r\n"); err != nil {
			d.Fatal(err)
		}
		for _, strategy := range d.appenders() {
			_, err := d.loadFiles(load.Options{Strategy: strategy}, "k,v\nd,4\n", "v,k\n5,e\n6,b\n")
			if place, ok := errors.AsType[*blocks.LineError](err); !ok || filepath.Base(place.Input) != "2.csv" || place.Line != 3 {
				d.Errorf("%s: got %v", strategy, err)
			}
		}
		d.want("SELECT k FROM t WHERE v IN (1.5, 2, 3.25) OR k > 'c'", "a", "b", "c")
	})
}

func TestLinesOfSeveralFiles(t *testing.T) {
	t.Parallel()
	d := oneDB(t, "sqlite")
	options := load.Options{Lines: "v"}
	options.Format.Skip = 1
	if _, err := d.loadFiles(options, "title\na", "title\rb\r"); err != nil {
		t.Fatal(err)
	}
	d.want("SELECT v FROM t", "a", "b")
}

func TestALateRowOfALongStatementIsNamed(t *testing.T) {
	eachDB(t, func(d db) {
		if d.url.Dialect == database.SQLite {
			return // It has no smallint.
		}
		d.wantFailure("k,v\n\"two\nlines\",1\n\n"+strings.Repeat("k,1\n", 30_000)+"k,70000\nk,1\n", load.Options{Types: map[string]string{"v": "smallint"}}, 30_005, "of range")
	})
}
