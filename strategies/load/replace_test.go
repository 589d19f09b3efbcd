package load_test

import (
	"testing"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

func TestReplace(t *testing.T) {
	eachDB(t, func(d db) {
		options := load.Options{Replace: true, Key: []string{"k"}, Types: map[string]string{"v": "int"}}
		if result := d.mustLoad("k,v\nk2,0\nk9,1\n", options); !result.Created || result.Replaced {
			d.Errorf("got %+v", result)
		}
		d.exec("CREATE UNIQUE INDEX by_v ON t (v)")
		for _, options.Strategy = range d.appenders() {
			d.wantFailure(numbered(5)+"later,2\n", options, 6, "refused")
			d.wantFailure("", options, 0, "they were kept")
		}
		d.want("SELECT * FROM t", "k2|0", "k9|1")

		if d.url.Dialect != database.SQLite {
			options.BatchSize, options.Progress = 1, func(int) { d.want("SELECT * FROM t", "k2|0", "k9|1") }
		}
		if result := d.mustLoad(numbered(3), options); result.Created || !result.Replaced {
			d.Errorf("got %+v", result)
		}
		d.want("SELECT * FROM t", "k2|2", "k3|3")
		d.mustLoad("k,v\n", load.Options{Replace: true})
		d.want("SELECT * FROM t")
		d.exec("DROP INDEX by_v" + pick(d, "", "", " ON t"))
	})
}

func TestReplaceLeavesOtherTablesAlone(t *testing.T) {
	eachDB(t, func(d db) {
		d.exec("CREATE TABLE t (k varchar(9) PRIMARY KEY, v text)", "INSERT INTO t VALUES ('k2', 'old')")
		for _, action := range []string{"CASCADE", "SET NULL", "RESTRICT"} {
			d.exec("CREATE TABLE child (k varchar(9), FOREIGN KEY (k) REFERENCES t (k) ON DELETE "+action+")", "INSERT INTO child VALUES ('k2')")
			d.wantFailure(numbered(3), load.Options{Replace: true}, 0, "cannot be replaced")
			d.want("SELECT k, v FROM child JOIN t USING (k)", "k2|old")
			d.exec("DROP TABLE child")
		}
	})
}

func TestReplaceAPartitionedTable(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.Postgres)
	d.exec("CREATE TABLE t (k text, v text) PARTITION BY LIST (k)", "CREATE TABLE rest PARTITION OF t DEFAULT", "INSERT INTO t VALUES ('old', 'x')")
	d.mustLoad(numbered(2), load.Options{Replace: true})
	d.want("SELECT * FROM t", "k2|2")
}

func TestReplaceDeletesNoMoreAndNoLess(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		dialect database.Dialect
		keep    string
	}{
		{database.SQLite, "CREATE TRIGGER keep BEFORE DELETE ON t BEGIN SELECT RAISE(IGNORE); END"},
		{database.Postgres, "CREATE RULE keep AS ON DELETE TO t DO INSTEAD NOTHING"},
		{database.Postgres, "CREATE TABLE child (extra text) INHERITS (t)"},
		{database.Postgres, "ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"},
	} {
		d := oneDB(t, test.dialect)
		d.exec("CREATE TABLE t (k text, v text)", "INSERT INTO t VALUES ('old', 'x')", test.keep)
		d.wantFailure(numbered(3), load.Options{Replace: true}, 0, "cannot be replaced")
	}
}
