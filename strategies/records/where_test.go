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
		if table.Close(); err != nil || got != want {
			t.Errorf("%s keeps %q, not %q (%v)", where, got, want, err)
		}
	}
}

func TestFilterRefusesWhatItWouldHaveToGuess(t *testing.T) {
	for _, where := range []string{"", "status", "=paid", "status==paid", "a<>b", "a=>1", "amount>1,5", "amount>1,000"} {
		if _, err := records.ParseFilter([]string{where}); !errors.Is(err, option.ErrInvalid) {
			t.Errorf("%q: %v", where, err)
		}
	}
}
