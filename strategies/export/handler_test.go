package export

import (
	"errors"
	"io"
	"log"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// serve returns the handler and its address, token included.
func serve(t *testing.T, src Source, opts HandlerOptions) (*Handler, string) {
	t.Helper()
	opts.ErrorLog = log.New(t.Output(), "", 0)
	h, err := NewHandler(t.Context(), src, opts)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(h)
	server.Config.ConnState = ConnState
	server.Start()
	t.Cleanup(server.Close)
	return h, server.URL + "/?token=" + h.Token()
}

type response struct {
	status int
	header http.Header
	body   []byte
	err    error // from reading the body
}

func get(t *testing.T, address string) response {
	t.Helper()
	r, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	return response{r.StatusCode, r.Header, body, err}
}

func TestRequestsSortAndFilter(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, "CREATE TABLE t (id bigint PRIMARY KEY, city varchar(20), ok boolean, day date, at timestamp NULL, price decimal(5,2), secret text)")
		insert(t, db, u.Dialect, "t", [][]any{
			{1, "北京", true, "2025-01-01", "2025-01-01 09:00:00", 1.5, "a"},
			{2, "O'Hare", false, "2025-01-02", "2025-01-02T09:00:00", 2.5, "b"},
			{3, "100%_!", true, "2025-01-03", "2025-01-02 10:00:00", 10, "c"},
			{4, nil, nil, nil, nil, nil, "d"},
		})
		_, address := serve(t, Source{DB: u, Table: "t", Columns: []string{"id", "city", "ok", "day", "at", "price"}}, HandlerOptions{})
		for params, want := range map[string]string{
			"sort=id:desc":                            "4 3 2 1",
			"sort=ok:desc,id&null.ok=false":           "1 3 2",
			"eq.city=%E5%8C%97%E4%BA%AC":              "1",
			"eq.CITY=O'Hare":                          "2",
			"eq.city=x'+OR+'1'%3D'1":                  "",
			"contains.city=%25_!":                     "3",
			"contains.city=hare":                      "2",
			"eq.id=1&eq.id=3&eq.id=4&ne.id=4":         "1 3",
			"gt.id=1&le.id=3":                         "2 3",
			"eq.ok=false":                             "2",
			"null.city=true":                          "4",
			"eq.day=2025-01-02":                       "2",
			"ge.at=2025-01-02&lt.at=2025-01-02T10:00": "2",
			"gt.price=2.25":                           "2 3",
		} {
			r := get(t, address+"&columns=id&"+params)
			if r.status != http.StatusOK || r.err != nil {
				t.Fatalf("%s: %d %s %v", params, r.status, r.body, r.err)
			}
			if _, parts := readZip(t, r.body); strings.Join(body(parts), " ") != want {
				t.Errorf("%s: got %q, want %s", params, body(parts), want)
			}
		}
		for _, params := range []string{
			"sort=nope", "sort=id%3BDROP+TABLE+t", "sort=secret", "eq.secret=a", "columns=secret", "columns=", "city=x", "like.id=1",
			"eq.id=abc", "eq.ok=maybe", "ge.at=yesterday", "eq.day=2025-02-30", "lt.id=1&lt.id=2", "eq.city=%00", "eq.city=%FF", "eq.id=1;x",
		} {
			if r := get(t, address+"&"+params); r.status != http.StatusBadRequest {
				t.Errorf("%s: %d %.100q", params, r.status, r.body)
			}
		}
	})
}

func TestFiltersOnZonedTimesUseTheZoneThatIsShown(t *testing.T) {
	for dialect, column := range map[database.Dialect]string{database.Postgres: "timestamptz", database.MySQL: "timestamp"} {
		u := dbtest.New(t, dialect)
		value := map[database.Dialect]string{database.Postgres: "to_timestamp", database.MySQL: "FROM_UNIXTIME"}[dialect] + "(1738315800)"
		dbtest.Open(t, u, "CREATE TABLE t (at "+column+")", "INSERT INTO t VALUES ("+value+")")
		src := Source{DB: u, Table: "t", Filters: []Filter{{"at", "eq", []string{"2025-01-31 17:30"}}}}
		parts, _ := exported(t, src, Options{Location: time.FixedZone("", 8*3600)})
		wantRows(t, column, body(parts), []string{"2025-01-31 17:30:00"})
	}
}

func TestTheTokenIsRequiredAndNamesSurvive(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, createSparse)
	h, address := serve(t, Source{DB: u, Table: "t"}, HandlerOptions{})
	for _, wrong := range []string{address + "x", strings.TrimSuffix(address, h.Token())} {
		if r := get(t, wrong); r.status != http.StatusForbidden {
			t.Errorf("%s: %d", wrong, r.status)
		}
	}
	for name, want := range map[string]string{"": "t.zip", "登录 é;%.xlsx": "登录 é;%.xlsx", "../a\"\r\nb": "_._a___b.zip"} {
		r := get(t, address+"&name="+url.QueryEscape(name))
		_, params, err := mime.ParseMediaType(r.header.Get("Content-Disposition"))
		if err != nil || params["filename"] != want {
			t.Errorf("%q: %q, %v", name, params["filename"], err)
		}
		if strings.HasSuffix(want, ".xlsx") {
			wantRows(t, name, readWorkbook(t, r.body)[0], []string{`"id" "name"`})
		}
	}
}

func TestAClientThatLeavesOrStallsFreesItsQuery(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		if u.Dialect == database.SQLite {
			return // it has no server to watch
		}
		for _, timeout := range []time.Duration{time.Hour, 100 * time.Millisecond} {
			// Random text fills the socket's buffers soon.
			random := map[database.Dialect]string{
				database.Postgres: "sha512(random()::text::bytea)", database.MySQL: "SHA2(RAND(), 512)",
			}[u.Dialect]
			h, address := serve(t, Source{DB: u, Query: strings.Replace(endless, "a.n", random, 1)}, HandlerOptions{MaxExports: 1, StallTimeout: timeout})
			r, err := http.Get(address)
			if err != nil {
				t.Fatal(err)
			}
			defer r.Body.Close()
			if timeout == time.Hour {
				if second := get(t, address); second.status != http.StatusServiceUnavailable {
					t.Errorf("a second export got status %d", second.status)
				}
				_ = r.Body.Close()
			}
			eventually(t, "a free slot", func() bool { return len(h.slots) == 0 })
			waitUntilIdle(t, u)
		}
	})
}

// The client takes far less in a timeout than the third of its buffer that the kernel would wait for.
func TestASlowClientIsNotAStalledOne(t *testing.T) {
	t.Parallel()
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, createSparse)
	const timeout, piece, pieces = 2 * time.Second, 32 << 10, 36
	h, address := serve(t, Source{DB: u, Query: strings.Replace(endless, "a.n", "randomblob(500)", 1)}, HandlerOptions{StallTimeout: timeout})
	r, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	for range pieces {
		if _, err := io.CopyN(io.Discard, r.Body, piece); err != nil || len(h.slots) == 0 {
			t.Fatalf("the download has ended: %v", err)
		}
		time.Sleep(timeout / 16)
	}
}

// failingLate has a value that is too long after 64 KiB of output or more.
func failingLate(t *testing.T) string {
	t.Helper()
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, "CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 100) "+
		"SELECT i, randomblob(iif(i < 100, 5000, 20000)) AS data FROM n")
	_, address := serve(t, Source{DB: u, Table: "t"}, HandlerOptions{Options: Options{RowsPerFile: 10}})
	return address
}

func TestAFailureCannotPassForAWholeDownload(t *testing.T) {
	address := failingLate(t)
	if r := get(t, address); r.status != http.StatusOK || !errors.Is(r.err, io.ErrUnexpectedEOF) {
		t.Errorf("late: status %d, %v", r.status, r.err)
	}
	if r := get(t, address+"&sort=i:desc"); r.status != http.StatusInternalServerError || r.header.Get("Content-Disposition") != "" {
		t.Errorf("early: status %d, %v", r.status, r.header)
	}
}

func TestCurlTellsWholeFromBroken(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip(err)
	}
	address := failingLate(t)
	const whole, partial, refused = 0, 18, 22
	for _, c := range []struct {
		option, params string
		status         int
	}{{"--http1.1", "&lt.i=100", whole}, {"--http1.1", "", partial}, {"--http1.0", "", refused}, {"-dx", "", refused}} {
		curl := exec.Command("curl", "-q", "--noproxy", "*", "--fail", "-o", filepath.Join(t.TempDir(), "out"), c.option, address+c.params)
		if output, _ := curl.CombinedOutput(); curl.ProcessState.ExitCode() != c.status {
			t.Errorf("%+v: %v\n%s", c, curl.ProcessState, output)
		}
	}
}
