package groupby_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/groupby"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomTable has three columns of text, a to c, and two of numbers, x and y.
func randomTable(random *rand.Rand) []byte {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	rows := [][]string{{"a", "b", "c", "x", "y"}}
	keys, places := 1+random.IntN(1<<random.IntN(12)), random.IntN(7)
	for range 1 + random.IntN(5000) {
		number := func(digits int) string {
			exact := big.NewRat(random.Int64N(2e17)-1e17, int64(math.Pow10(17-digits))).FloatString(random.IntN(places + 1))
			return oneOf(random, exact, exact, exact, "10", "")
		}
		rows = append(rows, []string{
			fmt.Sprint("k", random.IntN(keys)), oneOf(random, "", "north", "north-east", "Zürich", "a,b", `say "hi"`, "two\nlines"),
			fmt.Sprintf("2024-%02d-01", 1+random.IntN(12)), number(3), number(17),
		})
	}
	_ = out.WriteAll(rows) // a buffer cannot fail
	return text.Bytes()
}

// randomQuestion returns a question, and the same in SQL about the table t.
func randomQuestion(random *rand.Rand) (options groupby.Options, sql string) {
	var columns, order []string
	for _, i := range random.Perm(3)[:random.IntN(4)] {
		options.Keys, order = append(options.Keys, "abc"[i:i+1]), append(order, "abc"[i:i+1]+" NULLS FIRST")
	}
	for range 1 + random.IntN(4) {
		function, column := oneOf(random, "count", "sum", "min", "max", "mean"), oneOf(random, "x", "y")
		if function == "count" {
			options.Aggregates, columns = append(options.Aggregates, function), append(columns, "count(*)")
		} else {
			options.Aggregates, columns = append(options.Aggregates, function+":"+column), append(columns, function+"("+column+")")
		}
	}
	conditions := []string{"true"}
	for range random.IntN(3) {
		c := oneOf(random, [][2]string{
			{"b=north", "b = 'north'"}, {"b!=north", "b IS DISTINCT FROM 'north'"}, {"b~r", "contains(b, 'r')"}, {"b<o", "b < 'o'"},
			{"c>=2024-06-01", "c >= '2024-06-01'"}, {"x>10", "x > 10"}, {"x<=10", "x <= 10"}, {"y<-0.5", "y < -0.5"},
		}...)
		options.Where, conditions = append(options.Where, c[0]), append(conditions, c[1])
	}
	sql = fmt.Sprintf("SELECT %s FROM t WHERE %s GROUP BY ALL", strings.Join(append(options.Keys, columns...), ", "), strings.Join(conditions, " AND "))
	// DuckDB's means are floats, whose order may differ in the last digit.
	if random.IntN(2) == 0 && !strings.HasPrefix(columns[0], "mean") {
		options.Top, order = 1+random.IntN(30), append([]string{columns[0] + " DESC NULLS LAST"}, order...)
	}
	if len(order) > 0 {
		sql += " ORDER BY " + strings.Join(order, ", ")
	}
	if options.Top > 0 {
		sql += fmt.Sprint(" LIMIT ", options.Top)
	}
	return options, sql
}

func sameField(column, got, want string) bool {
	a, isNumber := new(big.Rat).SetString(got)
	b, bothNumbers := new(big.Rat).SetString(want)
	if len(column) == 1 || !isNumber || !bothNumbers {
		return got == want
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	return a.Cmp(b) == 0 || strings.HasPrefix(column, "mean") && math.Abs(x-y) <= 1e-14*math.Abs(y)
}

func TestAgreesWithDuckDB(t *testing.T) {
	duckdb, err := peer.DuckDB.Find(t.Context())
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(60) {
		random, path := rand.New(rand.NewPCG(seed, 16)), filepath.Join(t.TempDir(), "t.csv")
		if err := os.WriteFile(path, randomTable(random), 0o600); err != nil {
			t.Fatal(err)
		}
		options, sql := randomQuestion(random)
		options.Workers, options.BlockSize = 1+random.IntN(4), 1<<(8+random.IntN(10))
		result, err := groupby.Run(t.Context(), blocks.File(path), options)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		// The first column keeps a row of one empty field from being an empty line.
		cmd := exec.CommandContext(t.Context(), duckdb.Path, "-c", `CREATE VIEW t AS FROM read_csv('t.csv', auto_detect=false, header=true, quote='"', escape='"',
			columns={a: VARCHAR, b: VARCHAR, c: VARCHAR, x: 'DECIMAL(30,6)', y: 'DECIMAL(30,6)'});
			COPY (SELECT 'row', * FROM (`+sql+`)) TO 'want.csv' (HEADER false)`)
		cmd.Dir = filepath.Dir(path)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", sql, err, out)
		}
		text, _ := os.ReadFile(filepath.Join(cmd.Dir, "want.csv"))
		want, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil || len(want) != len(result.Rows) {
			t.Fatalf("seed %d, %s: got %d rows, want %d (%v)", seed, sql, len(result.Rows), len(want), err)
		}
		for i, row := range result.Rows {
			for c, column := range result.Columns {
				if !sameField(column, row[c], want[i][1+c]) {
					t.Fatalf("seed %d, %s:\ngot  %q\nwant %q", seed, sql, row, want[i][1:])
				}
			}
		}
	}
}
