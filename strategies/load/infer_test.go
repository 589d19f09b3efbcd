package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/load"
)

func typesOf(result load.Result) string {
	var types []string
	for _, c := range result.Columns {
		types = append(types, c.Type)
	}
	return strings.Join(types, " ")
}

func TestInferTypes(t *testing.T) {
	const text = "id;price;day;at;paid;zip;kept\n" +
		"1;12,5;31.12.2026;2026-12-31T23:59:59.25;TRUE;10115;1\n" +
		"-2;;1 Jan 2027;2027-01-01 00:00;false;01067;2\n" +
		"3;1,234;;;;80331;3\n"
	eachDB(t, func(d db) {
		result := d.mustLoad(text, load.Options{InferTypes: true, DateFormat: "dmy", Key: []string{"id"}, Types: map[string]string{"kept": "text"}})
		want := pick(d, "bigint decimal(15,3) date datetime", "bigint decimal(18,3) date timestamp", "bigint decimal(18,3) date datetime(6)") + " boolean text text"
		if got := typesOf(result); got != want {
			d.Errorf("got the types %s, want %s", got, want)
		}
		d.want("SELECT id, zip FROM t WHERE paid AND price = 12.5 AND day = '2026-12-31' AND at > '2026-12-31 23:59:59'", "1|10115")
		d.want("SELECT id, zip FROM t WHERE NOT paid AND price IS NULL AND day = '2027-01-01'", "-2|01067")
		d.want("SELECT id FROM t WHERE price = 1.234", "3")
	})
}

func TestNoticesSayWhyAColumnIsText(t *testing.T) {
	for _, test := range []struct {
		text    string
		options load.Options
		want    string
	}{
		{"d\n31/12/2026\n", load.Options{DateFormat: "dmy"}, "changed nothing"},
		{"d\n31/12/2026\n", load.Options{DateFormat: "mdy", InferTypes: true}, `because of "31/12/2026", on line 2`},
		{"n\n1\n\n2\n007\nx\n", load.Options{InferTypes: true}, `because of "007", on line 5`},
		{"version\n3.1\n3.10\n", load.Options{InferTypes: true}, "end in zeros"},
	} {
		result := oneDB(t, "sqlite").mustLoad(test.text, test.options)
		if typesOf(result) != "text" || !strings.Contains(fmt.Sprint(result.Notices), test.want) {
			t.Errorf("%q got %s and %v", test.text, typesOf(result), result.Notices)
		}
	}
}

func TestInferTypesReadsEveryRowOfEveryFile(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("code;amount;day\n")
	for i := range 200_000 {
		fmt.Fprintf(&text, "%d;%d;31/12/2026\n", i, i)
	}
	d := oneDB(t, "sqlite")
	result, err := d.loadFiles(load.Options{InferTypes: true}, text.String()+"7;0,25;\n", "day,amount,code\n,1,007\n")
	if got := typesOf(result); err != nil || got != "text decimal(15,2) text" || !strings.Contains(fmt.Sprint(result.Notices), "DateFormat") {
		t.Fatalf("got %s, %v and %v", got, result.Notices, err)
	}
	d.want("SELECT code, amount FROM t WHERE day IS NULL", "7|0.25", "007|1")
}
