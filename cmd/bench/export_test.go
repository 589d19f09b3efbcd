package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// exportedRecords reads a workbook as a record for each row, keyed by the header.
func exportedRecords(t *testing.T, workbook io.Reader) (records []map[string]string) {
	t.Helper()
	file, err := excelize.OpenReader(workbook)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := file.GetRows("Sheet1")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		record := map[string]string{}
		for i, name := range rows[0] {
			if record[name] = ""; i < len(row) {
				record[name] = row[i]
			}
		}
		records = append(records, record)
	}
	return records
}

func TestCSVSpectrumSurvivesLoadAndExport(t *testing.T) {
	paths := samples.Glob(t, "csv-spectrum/*.csv")
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		for _, path := range paths {
			table := strings.TrimSuffix(filepath.Base(path), ".csv")
			out := filepath.Join(t.TempDir(), "out.xlsx")
			for _, args := range [][]string{{"do", "load", path}, {"do", "export", "-o", out}} {
				if run(t.Context(), nil, io.Discard, t.Output(), append(args, "--db", u.Reveal(), "--table", table)) != 0 {
					t.Fatal(args)
				}
			}
			var want []map[string]string
			text, err := os.ReadFile(strings.TrimSuffix(path, ".csv") + ".json")
			if err == nil {
				err = json.Unmarshal(text, &want)
			}
			if err != nil {
				t.Fatal(err)
			}
			workbook, _ := os.ReadFile(out)
			if got := exportedRecords(t, strings.NewReader(string(workbook))); !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %q, want %q", table, got, want)
			}
		}
	})
}

func TestServePrintsALoopbackAddressThatWorks(t *testing.T) {
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, "CREATE TABLE t (a)", "INSERT INTO t VALUES ('x'), ('y')")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- run(ctx, nil, stdout, t.Output(), []string{"serve", "--db", u.Path, "--table", "t"})
	}()
	address, _ := bufio.NewReader(printed).ReadString('\n')
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("it printed %q", address)
	}
	response, err := http.Get(strings.TrimSpace(address) + "&name=t.xlsx&sort=a:desc")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got := exportedRecords(t, response.Body); !reflect.DeepEqual(got, []map[string]string{{"a": "y"}, {"a": "x"}}) {
		t.Errorf("got %q", got)
	}
	interrupt()
	if got := <-status; got != 0 {
		t.Errorf("exit status %d", got)
	}
}

// interruptOnNote stands for a Ctrl-C that comes as a note is printed, which is after the commit.
type interruptOnNote context.CancelFunc

func (interrupt interruptOnNote) Write(note []byte) (int, error) {
	interrupt()
	return len(note), nil
}

func TestAnInterruptAfterTheCommitIsNoFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, args := range []string{"load - --skip-bad", "export -o out.zip --strategy fetch=ranges"} {
		ctx, cancel := context.WithCancel(t.Context())
		var stdout strings.Builder
		status := run(ctx, strings.NewReader("a,b\n1,2\n3\n"), &stdout, interruptOnNote(cancel), strings.Fields("do "+args+" --db t.db --table t"))
		if status != 0 || ctx.Err() == nil || !strings.Contains(stdout.String(), " 1 row") {
			t.Errorf("%s: status %d, interrupt %v, output %q", args, status, ctx.Err(), stdout.String())
		}
		cancel()
	}
}
