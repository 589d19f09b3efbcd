package export

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/suite/sheets"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// sheet holds a line for each row, the header included. Text is quoted, and other cells are bare.
type sheet []string

func readWorkbook(t *testing.T, workbook []byte) (all []sheet) {
	t.Helper()
	err := sheets.Read(workbook, func(number int, row []sheets.Cell) error {
		var cells []string
		for _, cell := range row {
			for len(cells) < cell.Column {
				cells = append(cells, "-")
			}
			value := string(cell.Value)
			switch cell.Kind {
			case datagen.TextCell:
				value = fmt.Sprintf("%q", value)
			case datagen.BoolCell:
				value = fmt.Sprint(value == "1")
			}
			cells = append(cells, value)
		}
		if number == 1 {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], strings.Join(cells, " "))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func readZip(t *testing.T, data []byte) (names []string, all []sheet) {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.File {
		workbook, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		names, all = append(names, file.Name), append(all, readWorkbook(t, workbook)...)
	}
	return names, all
}

// body joins the sheets without their headers.
func body(all []sheet) (rows []string) {
	for _, s := range all {
		rows = append(rows, s[1:]...)
	}
	return rows
}

func exported(t *testing.T, src Source, opts Options) ([]sheet, Result) {
	t.Helper()
	var out bytes.Buffer
	result, err := Write(t.Context(), &out, src, opts)
	if err != nil {
		t.Fatalf("%s: %v", opts.Strategy, err)
	}
	if opts.Workbook {
		return readWorkbook(t, out.Bytes()), result
	}
	_, all := readZip(t, out.Bytes())
	return all, result
}

func wantRows(t *testing.T, what string, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s: row %d is %.200s, want %.200s", what, i+1, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%s: %d rows, want %d", what, len(got), len(want))
	}
}

// insert binds rows of values into a table.
func insert(t *testing.T, db *sql.DB, dialect database.Dialect, table string, rows [][]any) {
	t.Helper()
	for chunk := range slices.Chunk(rows, 500) {
		var tuples []string
		var args []any
		for _, row := range chunk {
			marks := make([]string, len(row))
			for i, value := range row {
				args = append(args, value)
				marks[i] = dialect.Placeholder(len(args))
			}
			tuples = append(tuples, "("+strings.Join(marks, ",")+")")
		}
		if _, err := db.ExecContext(t.Context(), "INSERT INTO "+table+" VALUES "+strings.Join(tuples, ","), args...); err != nil {
			t.Fatal(err)
		}
	}
}

// sparse returns rows of an id with gaps and a name, as values and as lines.
func sparse(n int) (rows [][]any, lines []string) {
	for i := range n {
		id, name := i*i-50, fmt.Sprint("名 ", i%7)
		rows, lines = append(rows, []any{id, name}), append(lines, fmt.Sprintf("%d %q", id, name))
	}
	return rows, lines
}

const createSparse = "CREATE TABLE t (id bigint PRIMARY KEY, name varchar(20))"

// endless is a query that gives rows for far longer than any test runs.
const endless = `WITH d AS (SELECT 0 AS n UNION ALL SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3
	UNION ALL SELECT 4 UNION ALL SELECT 5 UNION ALL SELECT 6 UNION ALL SELECT 7),
k AS (SELECT DISTINCT v.n + 8*w.n + 64*x.n + 512*y.n + 4096*z.n AS n FROM d v, d w, d x, d y, d z)
SELECT a.n AS endless FROM k a, k m`

func each(name string, values []string) (strategies []string) {
	for _, value := range values {
		strategies = append(strategies, name+"="+value)
	}
	return strategies
}

func eachFetch() []string { return each(fetchAxis.Name, fetchAxis.Names()) }
func eachWrite() []string { return each(writeAxis.Name, writeAxis.Names()) }
