package load_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/load"
)

// TestMain lets the test binary stand in for a load that stalls after its first batch, to be killed.
func TestMain(m *testing.M) {
	url := os.Getenv("LOAD_TEST_DB")
	if url == "" {
		os.Exit(m.Run())
	}
	db, _ := database.Parse(url)
	stall := func(int) {
		fmt.Println("sent")
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
	_, err := load.Run(context.Background(), blocks.Stream("in", strings.NewReader(numbered(100))), db, "t",
		load.Options{Strategy: os.Getenv("LOAD_TEST_STRATEGY"), BatchSize: 10, Workers: 2, Progress: stall})
	panic(err)
}

// eachState runs fail on a missing table and on one with a row, and checks that
// it leaves no trace and that loading again loads each row once.
func (d db) eachState(fail func()) {
	d.Helper()
	fail()
	if slices.Contains(d.query(d.tablesQuery()), "t") {
		d.Error("the table exists after a failure")
	}
	d.mustLoad("k,v\nold,x\n", load.Options{})
	d.wantTables("t")

	fail()
	d.want("SELECT * FROM t", "old|x")
	d.mustLoad(numbered(100), load.Options{})
	d.want("SELECT count(*), count(DISTINCT k) FROM t", "100|100")
	d.wantTables("t")
	d.exec("DROP TABLE t")
}

func TestDuplicateKeyInANewTable(t *testing.T) {
	eachDB(t, func(d db) {
		for _, strategy := range d.offered(slices.Concat(load.Strategies().Ladder, load.Strategies().Neighbours())...) {
			options := load.Options{Strategy: strategy, Key: []string{"k"}, Workers: 1, BatchSize: 4}
			d.wantFailure(numbered(10)+"k3,again\nlast,x\n", options, 11, "")
			d.wantTables()
		}
		d.wantFailure("k\n7\n8\n007\n", load.Options{Key: []string{"k"}, Types: map[string]string{"k": "bigint"}}, 4, "as on line 2")
		if d.url.Dialect != database.SQLite {
			d.wantFailure("k\n2024-01-02\n2024-1-2\n", load.Options{Key: []string{"k"}, Types: map[string]string{"k": "date"}}, 3, "")
		}
		d.wantTables()
	})
}

func TestFailingInput(t *testing.T) {
	// Rows reach the database before each failure, as the text is more than a block and a batch.
	text := "k,v\n" + strings.Repeat("k,"+strings.Repeat("v", 998)+"\n", 4000)
	broken := errors.New("the disk is on fire")
	eachDB(t, func(d db) {
		d.eachState(func() {
			source := blocks.Stream("in", io.MultiReader(strings.NewReader(text+"half a,ro"), iotest.ErrReader(broken)))
			if _, err := load.Run(d.Context(), source, d.url, "t", load.Options{}); !errors.Is(err, broken) {
				d.Errorf("got %v", err)
			}
			d.wantFailure(text+"short\n", load.Options{}, 4002, "Ragged")
		})
	})
}

func TestCancellation(t *testing.T) {
	eachDB(t, func(d db) {
		d.eachState(func() {
			before := d.query(d.tablesQuery())
			ctx, cancel := context.WithCancel(d.Context())
			options := load.Options{BatchSize: 10, Progress: func(int) { cancel() }}
			if _, err := load.Run(ctx, blocks.Stream("in", strings.NewReader(numbered(100))), d.url, "t", options); !errors.Is(err, context.Canceled) {
				d.Errorf("got %v", err)
			}
			d.wantTables(before...)
		})
	})
}

func TestCancellationWhileSQLiteIsLocked(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.SQLite)
	d.pool.SetMaxOpenConns(1)
	d.exec("BEGIN EXCLUSIVE")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := load.Run(ctx, blocks.Stream("in", strings.NewReader(numbered(2))), d.url, "t", load.Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestKill(t *testing.T) {
	eachDB(t, func(d db) {
		kill := func(strategy string) {
			child := exec.Command(os.Args[0])
			child.Env = append(os.Environ(), "LOAD_TEST_DB="+d.url.Reveal(), "LOAD_TEST_STRATEGY="+strategy)
			_, _ = child.StdinPipe()
			out, _ := child.StdoutPipe()
			if err := child.Start(); err != nil {
				d.Fatal(err)
			}
			if _, err := out.Read(make([]byte, 1)); err != nil {
				d.Error("the load ended before it was killed")
			}
			_, _ = child.Process.Kill(), child.Wait()
			// This load fails, but only once the server has let go of the killed one's lock.
			if strategy == "" {
				d.wantFailure(numbered(2), load.Options{Key: []string{"none"}}, 0, "none")
			}
		}
		kill("insert=queue")
		if left := d.query(d.tablesQuery()); len(left) != 1 || left[0] == "t" {
			d.Errorf("want a staging table for the next load to remove, got %q", left)
		}
		d.eachState(func() { kill("") })
	})
}

func TestLostConnection(t *testing.T) {
	others := map[database.Dialect]string{
		database.Postgres: "SELECT 'SELECT pg_terminate_backend(' || pid || ')' FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'",
		database.MySQL:    "SELECT CONCAT('KILL ', id) FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()",
	}
	eachDB(t, func(d db) {
		// Through a pooler, the test's own connections would be cut too.
		if d.url.Dialect == database.SQLite || d.on(dbserver.PgBouncer) {
			return
		}
		d.pool.SetMaxOpenConns(1)
		d.eachState(func() {
			cut := sync.OnceFunc(func() {
				for _, kill := range d.query(others[d.url.Dialect]) {
					_, _ = d.pool.Exec(kill) // The session may have ended by itself.
				}
			})
			if _, err := d.load(numbered(5000), load.Options{BatchSize: 10, Progress: func(int) { cut() }}); err == nil || errors.Is(err, load.ErrInDoubt) {
				d.Errorf("got %v", err)
			}
		})
	})
}

func TestLoadsSideBySide(t *testing.T) {
	eachDB(t, func(d db) {
		var group sync.WaitGroup
		for _, table := range []string{"t", "t", "u", "u"} {
			group.Go(func() {
				if _, err := load.Run(d.Context(), blocks.Stream("in", strings.NewReader(numbered(501))), d.url, table, load.Options{BatchSize: 20}); err != nil {
					d.Error(err)
				}
			})
		}
		group.Wait()
		d.want("SELECT count(*) FROM t UNION ALL SELECT count(*) FROM u", "1000", "1000")
		d.wantTables("t", "u")
	})
}

func TestWrongPasswordIsNotRepeated(t *testing.T) {
	t.Parallel()
	for _, dialect := range []database.Dialect{database.Postgres, database.MySQL} {
		d := oneDB(t, dialect)
		_, address, _ := strings.Cut(d.url.Reveal(), "@")
		for _, extra := range []string{"", "&sslmode=odd&timeout=odd&connect_timeout=odd"} {
			d.url, _ = database.Parse(string(dialect) + "://stranger:hunter2@" + address + extra)
			if _, err := d.load(numbered(2), load.Options{}); err == nil || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v", err)
			}
		}
	}
}

func TestASpillThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	d := oneDB(t, database.SQLite)
	var text strings.Builder
	for line := range 70 {
		fmt.Fprintln(&text, line, strings.Repeat("v", 1<<20))
	}
	d.wantFailure(text.String(), load.Options{Lines: "k", Key: []string{"k"}, TempDir: filepath.Join(t.TempDir(), "missing")}, 0, "TempDir")
	d.wantTables()
}
