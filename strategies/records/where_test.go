package records_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// idsWhere joins the ids of the rows that meet some conditions, which semicolons separate.
func idsWhere(t *testing.T, text, where string) (string, error) {
	filter, err := records.ParseFilter(strings.Split(where, ";"))
	if err != nil {
		t.Fatal(err)
	}
	fields := slices.Concat([]records.Field{{Name: "id"}}, filter.Fields())
	table, err := records.OpenTable(t.Context(), blocks.Stream("in", strings.NewReader(text)), records.Format{}, fields...)
	if err != nil {
		t.Fatal(err)
	}
	got, selector := "", filter.NewSelector()
	_, err = table.Scan(t.Context(), records.Plan{Plan: blocks.Plan{Workers: 1}}, func(_ int, block *records.Block) error {
		for batch := range block.Batches() {
			selector.Apply(batch)
			for row := range batch.Len {
				got += string(batch.Columns[0].Text(row))
			}
		}
		return nil
	})
	table.Close()
	return got, err
}

func TestFilterKeepsTheRowsThatMeetEveryCondition(t *testing.T) {
	const text = "id,status,amount,day,unit price\n" +
		"a,paid,10,2024-01-31,n/a\n" +
		"b,\"paid\",9.5,2024-02-01,3\n" +
		"c,paid in full,1e1,,4\n" +
		"d,paid in part,,2025-01-01,5\n" +
		"e,,10.000000000000000001,2023-12-31,6\n" +
		"f, paid,-3,2024-02-01,7\n"
	for where, want := range map[string]string{
		"status=paid": "ab", " status = paid ": "ab", "2='paid'": "ab", `status=" paid"`: "f", "status=": "e", "status!=": "abcdf",
		"status=paid in full": "c", "status!=paid in full": "abdef", "status~in": "cd", "amount=10": "a",
		"amount>10": "e", "amount>=10": "ace", "amount<10": "bf", "amount<=1e1": "abcf", "amount>-4": "abcef",
		"amount<10.000000000000000001": "abcf", "day<2024-02-01": "ae", "day>='2024'": "abdf",
		"status~paid;amount>9;day>2024-01-31": "b", "unit price>5;unit price!=n/a": "ef",
	} {
		if got, err := idsWhere(t, text, where); err != nil || got != want {
			t.Errorf("%s keeps %q, not %q (%v)", where, got, want, err)
		}
	}
}

func TestFilterRefusesWhatItWouldHaveToGuess(t *testing.T) {
	for _, where := range []string{"", "status", "=paid", "status==paid", "a<>b", "a=>1", "amount>1,5", "amount>1,000", "amount>=", "day<01/02/2024", "day<1.2.2024"} {
		if _, err := records.ParseFilter([]string{where}); !errors.Is(err, option.ErrInvalid) {
			t.Errorf("%q: %v", where, err)
		}
	}
}

func TestFilterDoesNotCompareUnlikeThingsAsText(t *testing.T) {
	const text = "id,status,time,day\na,500,2024-01-02T10:00:00,12/31/2023\nb,200,2024-01-02 12:00:00,01/05/2024\nc,404,2024-01-02T11:00:00,\n"
	for _, where := range []string{"status>=500 and id=a", "status>1k", "day>=2024-01-01", "time>=2024"} {
		if _, err := idsWhere(t, text, where); !errors.Is(err, records.ErrAmbiguous) || !option.Asks(err, "Where") {
			t.Errorf("%s: %v", where, err)
		}
	}
	for where, want := range map[string]string{"time>=2024-01-02 11:00": "bc", "time>=2024-01-02T11:00": "bc", "status>'4x'": "a", "id>a": "bc"} {
		if got, err := idsWhere(t, text, where); err != nil || got != want {
			t.Errorf("%s keeps %q, not %q (%v)", where, got, want, err)
		}
	}
}
