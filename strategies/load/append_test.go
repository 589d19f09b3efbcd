package load_test

import (
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

func TestGeneratedIDsFollowFileOrder(t *testing.T) {
	eachDB(t, func(d db) {
		id := pick(d, "INTEGER", "bigint GENERATED ALWAYS AS IDENTITY", "bigint AUTO_INCREMENT")
		for _, strategy := range d.appenders() {
			d.exec("CREATE TABLE t (id "+id+" PRIMARY KEY, k varchar(20) UNIQUE, v int, w int DEFAULT 5)", "CREATE INDEX by_v ON t (v)")
			d.mustLoad(numbered(1001), load.Options{Strategy: strategy, Workers: 4, BatchSize: 300})
			d.want("SELECT count(*) FROM t WHERE id = v - 1 AND w = 5", "1000")
			d.exec("DROP INDEX by_v"+pick(d, "", "", " ON t"), "DROP TABLE t")
		}
	})
}

func TestRefusedRowsAreNamedAndUndone(t *testing.T) {
	eachDB(t, func(d db) {
		d.exec("CREATE TABLE parent (p int PRIMARY KEY)", "INSERT INTO parent VALUES (1)")
		for _, foreignKey := range []string{"", ", FOREIGN KEY (p) REFERENCES parent (p)"} {
			d.exec("CREATE TABLE t (k varchar(20) UNIQUE"+pick(d, " ON CONFLICT REPLACE", "", "")+", v int NOT NULL CHECK (v > 0), p int"+foreignKey+")",
				"INSERT INTO t VALUES ('old', 1, 1)")
			good := strings.ReplaceAll(numbered(90), "\n", ",1\n")
			good = strings.Replace(good, "k,v,1", "k,v,p", 1)
			bad := []string{"old,1,1", "k2,1,1", "k90,1,1", "new,-1,1", "new,,1", "new,1"}
			if foreignKey != "" {
				bad = append(bad, "new,1,2")
			}
			for _, strategy := range d.appenders() {
				for _, row := range bad {
					d.wantFailure(good+"\"two\nlines\",1,1\n"+row+"\nlast,1,1\n", load.Options{Strategy: strategy, BatchSize: 40}, 93, "")
				}
				if _, err := d.load("k\nno v\n", load.Options{Strategy: strategy}); err == nil {
					d.Errorf("%s made up a value for a column without a default", strategy)
				}
			}
			d.want("SELECT * FROM t", "old|1|1")
			d.exec("DROP TABLE t")
		}
	})
}

func TestRowsThatATriggerStops(t *testing.T) {
	triggers := map[database.Dialect][]string{
		database.SQLite: {"CREATE TRIGGER drops BEFORE INSERT ON t WHEN new.k = 'k5' BEGIN SELECT RAISE(IGNORE); END"},
		database.Postgres: {
			"CREATE FUNCTION drops() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
			"CREATE TRIGGER drops BEFORE INSERT ON t FOR EACH ROW WHEN (new.k = 'k5') EXECUTE FUNCTION drops()",
		},
		database.MySQL: {"CREATE TRIGGER stops BEFORE INSERT ON t FOR EACH ROW IF new.k = 'k5' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'the trigger says no'; END IF"},
	}
	eachDB(t, func(d db) {
		d.exec("CREATE TABLE t (k text, v text)")
		d.exec(triggers[d.url.Dialect]...)
		d.wantFailure(numbered(9), load.Options{}, 5, "trigger")
		d.want("SELECT * FROM t")
	})
}

func TestStrategiesThatCannotAppendRefuse(t *testing.T) {
	eachDB(t, func(d db) {
		d.exec("CREATE TABLE t (id " + pick(d, "INTEGER", "serial", "int AUTO_INCREMENT") + " PRIMARY KEY, k text, v text)")
		refused := []string{"insert=row", "insert=queue", "index=last", "index=sorted"}
		if d.url.Dialect != database.SQLite {
			refused = append(refused, "insert=parallel")
		}
		for _, strategy := range refused {
			d.wantRefusal(numbered(3), load.Options{Strategy: strategy, Workers: 2})
		}
		d.want("SELECT * FROM t")
	})
}

func TestSortedAppend(t *testing.T) {
	eachDB(t, func(d db) {
		d.mustLoad("k,v\nk5,old\n", load.Options{Key: []string{"k"}})
		options := load.Options{Strategy: "index=sorted", Key: []string{"k"}}
		d.wantFailure(numbered(50), options, 5, "")
		d.mustLoad(numbered(4), options)
		d.want("SELECT v FROM t", "old", "2", "3", "4")
	})
}

func TestTablesThatCannotRollBackAreRefused(t *testing.T) {
	eachDB(t, func(d db) {
		d.exec("CREATE TABLE base (k text, v text)", "CREATE VIEW t AS SELECT * FROM base")
		d.wantFailure(numbered(3), load.Options{}, 0, "could not be undone")
		if d.url.Dialect == database.MySQL {
			d.exec("DROP VIEW t", "CREATE TABLE t (k text, v text) ENGINE=MyISAM")
			d.wantFailure(numbered(3), load.Options{}, 0, "MyISAM")
		}
		d.want("SELECT * FROM t")
	})
}

func TestMySQLWithOtherSettings(t *testing.T) {
	t.Parallel()
	for _, kind := range dbserver.Kinds(database.MySQL) {
		t.Run(string(kind), func(t *testing.T) { testMySQLWithOtherSettings(at(t, dbtest.Start(t, kind, "max_error_count=0"))) })
	}
}

func testMySQLWithOtherSettings(d db) {
	admin := d.admin()
	modes := "NO_BACKSLASH_ESCAPES,ANSI_QUOTES"
	if d.on(dbserver.MariaDB) {
		modes += ",EMPTY_STRING_IS_NULL"
	}
	admin.exec("SET GLOBAL sql_mode = '"+modes+"'", "SET GLOBAL autocommit = 0", "SET GLOBAL max_allowed_packet = 65536")
	for _, infile := range []string{"1", "0"} {
		admin.exec("SET GLOBAL local_infile = "+infile, "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v text, n tinyint)")
		d.wantFailure("id,n\n1,1\n2,300\n", load.Options{}, 3, "")
		d.mustLoad("id,v\n0,\"\"\n1,a\\b\n2,\n"+strings.Repeat(","+strings.Repeat("x", 200)+"\n", 1000), load.Options{})
		d.want("SELECT id, v FROM t WHERE id < 3", "0|", `1|a\b`, "2|"+null)
		d.want("SELECT count(*) FROM t", "1003")
		d.want("SELECT @@local_infile", infile)
		d.exec("DROP TABLE t")
	}
	d.wantRefusal(numbered(3), load.Options{Strategy: "insert=bulk"})
	d.wantTables()

	keyLast := load.Options{Key: []string{"k"}, Strategy: "index=last"}
	admin.exec("SET GLOBAL sql_select_limit = 1")
	if d.on(dbserver.MySQL) {
		admin.exec("SET GLOBAL sql_generate_invisible_primary_key = 1")
	}
	d.mustLoad(numbered(2), keyLast)
	d.want("SELECT * FROM t", "k2|2")
	d.exec("DROP TABLE t")
	if d.on(dbserver.MySQL) {
		admin.exec("SET GLOBAL sql_generate_invisible_primary_key = 0, GLOBAL sql_require_primary_key = 1")
	} else {
		admin.exec("SET GLOBAL innodb_force_primary_key = 1")
	}
	d.wantFailure(numbered(2), load.Options{}, 0, "Key")
	d.wantRefusal(numbered(2), keyLast)
}
