package load_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
	"github.com/bulkbench/bulkbench/strategies/option"
)

func TestAReplicaKeepsUp(t *testing.T) {
	t.Parallel()
	d := at(t, dbtest.Start(t, dbserver.Postgres, "wal_level=logical"))
	admin := d.admin()
	admin.exec("CREATE TABLE other (n int)", "CREATE PUBLICATION everything FOR ALL TABLES", "SELECT pg_create_logical_replication_slot('slot', 'pgoutput')")
	replica := oneDB(t, database.Postgres).admin()
	replica.exec("CREATE TABLE other (n int)", "CREATE TABLE t (k text, v text)",
		"CREATE SUBSCRIPTION feed CONNECTION '"+admin.url.Reveal()+"' PUBLICATION everything WITH (create_slot = false, slot_name = 'slot')")

	d.wantRefusal(numbered(9), load.Options{Strategy: "insert=parallel", Workers: 2})
	d.mustLoad(numbered(101), load.Options{Workers: 2, BatchSize: 10})
	admin.exec("INSERT INTO other VALUES (1)")
	replica.eventually("SELECT count(*) FROM other", "1")
	replica.exec("ALTER SUBSCRIPTION feed REFRESH PUBLICATION")
	replica.eventually("SELECT count(*) FROM t", "100")

	// Without a key, a published table's rows cannot be deleted one by one.
	d.mustLoad(numbered(4), load.Options{Replace: true})
	replica.eventually("SELECT count(*) FROM t", "3")
	replica.exec("ALTER SUBSCRIPTION feed DISABLE")
}

func TestNothingOutlivesALoadBehindAPooler(t *testing.T) {
	t.Parallel()
	d := at(t, dbtest.On(t, dbserver.PgBouncer))
	for _, strategy := range load.Strategies().Ladder {
		d.mustLoad(numbered(30), load.Options{Strategy: strategy, Workers: 2, BatchSize: 4})
		d.admin().eventually("SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database WHERE locktype = 'advisory' AND datname = current_database()", "0")
		d.want("SELECT name FROM pg_prepared_statements")
		d.exec("DROP TABLE t")
	}
}

func TestALiveStagingTableIsNotSwept(t *testing.T) {
	eachDB(t, func(d db) {
		if d.url.Dialect == database.SQLite {
			return // Its one lock does not outlast a commit.
		}
		sweep := func(int) {
			if err := load.Sweep(d.Context(), d.url); err != nil {
				d.Error(err)
			}
		}
		d.mustLoad(numbered(41), load.Options{Strategy: "insert=queue", Workers: 2, BatchSize: 4, Progress: sweep})
		d.want("SELECT count(*) FROM t", "40")
	})
}

// wantWait checks that a load says what it waits for, and can then be interrupted.
func (d db) wantWait(phrase string) {
	d.Helper()
	ctx, cancel := context.WithCancel(d.Context())
	defer cancel()
	options := load.Options{Waiting: func(notice option.Message) {
		if strings.Contains(notice.String(), phrase) {
			cancel()
		}
	}}
	if _, err := load.Run(ctx, blocks.Stream("in", strings.NewReader(numbered(2))), d.url, "t", options); !errors.Is(err, context.Canceled) {
		d.Errorf("waiting for %q gave %v", phrase, err)
	}
}

func TestAWaitSaysWhatItIsFor(t *testing.T) {
	eachDB(t, func(d db) {
		second := sync.OnceFunc(func() { d.wantWait(pick(d, "test.db", "another load", "another load")) })
		d.mustLoad("k,v\nk1,x\n", load.Options{Key: []string{"k"}, Progress: func(int) { second() }})

		other, err := d.pool.Conn(d.Context())
		if err != nil {
			d.Fatal(err)
		}
		defer other.Close()
		hold := func(statements ...string) {
			for _, statement := range statements {
				if _, err := other.ExecContext(d.Context(), statement); err != nil {
					d.Fatal(err)
				}
			}
		}
		hold("BEGIN", "INSERT INTO t VALUES ('k2', 'x')")
		d.wantWait(pick(d, "test.db", "a row", "rows of the table"))
		if d.url.Dialect == database.Postgres {
			hold("LOCK TABLE t")
			d.wantWait("the table t, held by process")
		}
		hold("ROLLBACK")
		if d.url.Dialect == database.MySQL {
			hold("LOCK TABLES t READ")
			d.wantWait("metadata lock")
		}
	})
}

func TestAWaitForAPoolerIsReported(t *testing.T) {
	t.Parallel()
	d := at(t, dbtest.On(t, dbserver.PgBouncer))
	// Transactions take the pool's connections until one has to wait.
	for {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		timer := time.AfterFunc(2*time.Second, cancel)
		if _, err := d.pool.BeginTx(ctx, nil); !timer.Stop() || err != nil {
			break
		}
	}
	d.wantWait("pooler")
}

func TestRulesAreNotBypassed(t *testing.T) {
	eachOf(t, database.Postgres, func(d db) {
		d.exec("CREATE TABLE t (k text, v text)", "CREATE TABLE audit (k text)", "CREATE RULE log AS ON INSERT TO t DO ALSO INSERT INTO audit VALUES (new.k)")
		d.mustLoad(numbered(3), load.Options{})
		d.want("SELECT * FROM audit", "k2", "k3")
		d.wantRefusal(numbered(3), load.Options{Strategy: "insert=bulk"})
	})
}

func TestNothingKeepsTheStagingName(t *testing.T) {
	eachOf(t, database.Postgres, func(d db) {
		d.exec("CREATE SEQUENCE t_pkey")
		d.mustLoad(numbered(3), load.Options{Strategy: "insert=parallel", Workers: 2, Key: []string{"k"}, Types: map[string]string{"v": "serial"}})
		d.want("SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace", "t", "t_pkey", "t_pkey1", "t_v_seq")
		d.want("INSERT INTO t (k) VALUES ('next') RETURNING v", "4")
	})
}

func TestAHiddenTriggerSeesFileOrder(t *testing.T) {
	eachOf(t, database.MySQL, func(d db) {
		d.exec("CREATE TABLE t (k varchar(9) PRIMARY KEY)", "CREATE TABLE seen (n int AUTO_INCREMENT PRIMARY KEY, k text)")
		if result := d.mustLoad("k\nx\n", load.Options{}); !strings.Contains(result.Strategy, "index=sorted") {
			d.Errorf("a user who can see that there is no trigger got %s", result.Strategy)
		}
		d.exec("CREATE TRIGGER log BEFORE INSERT ON t FOR EACH ROW INSERT INTO seen (k) VALUES (new.k)")
		d.newUser("SELECT, INSERT").mustLoad("k\nc\na\nb\n", load.Options{})
		d.want("SELECT GROUP_CONCAT(k ORDER BY n) FROM seen", "c,a,b")
	})
}

func TestInvisibleColumns(t *testing.T) {
	eachOf(t, database.MySQL, func(d db) {
		d.exec("CREATE TABLE t (k text, hidden varchar(9) INVISIBLE DEFAULT 'usual', v int)")
		d.mustLoad("k,hidden,v\na,named,1\n", load.Options{})
		options := load.Options{}
		options.Format.NoHeader = true
		d.mustLoad("b,2\n", options)
		d.want("SELECT k, hidden, v FROM t", "a|named|1", "b|usual|2")
	})
}

func TestAUserWhoMayNotRenameIsToldFirst(t *testing.T) {
	eachOf(t, database.MySQL, func(d db) {
		user := d.newUser("SELECT, INSERT, CREATE, ALTER")
		user.wantFailure(numbered(3), load.Options{Progress: func(int) { d.Error("rows were sent") }}, 0, "ALTER and DROP")
		d.wantTables()
		d.exec("CREATE TABLE t (k text, v text)")
		user.mustLoad(numbered(3), load.Options{})
	})
}

func TestMySQLOverTCPUsesTLS(t *testing.T) {
	t.Parallel()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().(*net.TCPAddr)
	free.Close()
	d := at(t, dbtest.Start(t, dbserver.MySQL, "skip_networking=OFF", "bind_address=127.0.0.1", fmt.Sprint("port=", address.Port), "require_secure_transport=ON"))
	u := d.url.Server()
	u.Host, u.RawQuery = address.String(), "tls=false"
	d.url, _ = database.Parse(u.String())
	d.wantFailure(numbered(3), load.Options{}, 0, "insecure transport")
	u.RawQuery = ""
	d.url, _ = database.Parse(u.String())
	d.mustLoad(numbered(3), load.Options{})
}

func TestMoreTextColumnsThanInnoDBHolds(t *testing.T) {
	var header strings.Builder
	for i := range 450 {
		fmt.Fprintf(&header, "c%d,", i)
	}
	text := header.String() + "last\n" + strings.Repeat("1,", 450) + "1\n"
	eachOf(t, database.MySQL, func(d db) {
		d.wantFailure(text, load.Options{}, 0, "InferTypes")
		d.mustLoad(text, load.Options{InferTypes: true})
		d.wantTables("t")
	})
}
