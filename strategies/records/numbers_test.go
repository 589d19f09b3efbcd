package records

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"testing"
)

// readNumbers converts the column v of texts with convert.
func readNumbers(t *testing.T, format Format, convert func(b *Batch) string, texts ...string) string {
	table, err := OpenTable(t.Context(), files(texts...), format, Field{Name: "v"})
	if err != nil {
		t.Fatal(err)
	}
	got := outcome(collect(scanOf(t, table, oneBatch), func(b *Batch) []string { return []string{convert(b)} }))
	return strings.ReplaceAll(got, fmt.Sprint(int64(Missing)), "missing")
}

func columnOf(values string) string {
	return "k\tv\nx\t" + strings.ReplaceAll(values, "|", "\nx\t") + "\n"
}

func TestAmounts(t *testing.T) {
	floats := func(b *Batch) string {
		values, _ := b.Floats(0, nil)
		return fmt.Sprint(values)
	}
	for values, want := range map[string]string{
		"$1,080.00|-$5|$-5|($20.00)|$(3)|$ 4|7":  "[1080 -5 -5 -20 -3 4 7]",
		"12,50 €|5,00- €|1.200,5€|−3|(4)|5-||+6": "[12.5 -5 1200.5 -3 -4 -5 NaN 6]",
		"5%|(2.5%)|(2)%|-1 %":                    "[5 -2.5 -2 -1]",
		"$ -|$5|- $":                             "[0 5 0]",
		"1.080 €|999 €":                          "error: Decimal",
		"US$5|6 US$":                             "[5 6]",
		"$5|7|€6":                                `error: line 4*"€6" is in €, but other values in the column are in $`,
		"R$5|$6":                                 "error: is in $",
		"5%|$6":                                  "error: is in $",
		"1|(-5)":                                 "error: is not a number (SkipBad",
		"1|-5-":                                  "error: is not a number",
		"1|$5%":                                  "error: is not a number",
		"1|$":                                    "error: is not a number",
		"1|(5":                                   "error: is not a number",
		"1|%5":                                   "error: is not a number",
		"1|n/a":                                  `error: is not a number; if it stands for no value, set Null to "n/a"`,
	} {
		if got := readNumbers(t, Format{}, floats, columnOf(values)); !matches(got, want) || strings.Contains(got, "Null") && strings.Contains(got, "SkipBad") {
			t.Errorf("%s:\ngot  %s\nwant %s", values, got, want)
		}
	}
	for _, c := range []struct {
		format Format
		texts  []string
		want   string
	}{
		{Format{}, []string{"k,v\na,1.5\n", "k;v\nb;1.200,5\n"}, "[1.5] [1200.5]"},
		{Format{SkipBad: true}, []string{columnOf("$5"), columnOf("£6")}, "error: 2: line 2*is in £"},
		{Format{Null: []string{"N/A", "-999"}}, []string{columnOf(`N/A|"N/A"|-999|"-999"|2`)}, "[NaN NaN NaN NaN 2]"},
		{Format{Null: []string{""}}, []string{columnOf("1|N/A")}, "error: SkipBad"},
	} {
		if got := readNumbers(t, c.format, floats, c.texts...); !matches(got, c.want) {
			t.Errorf("%q:\ngot  %s\nwant %s", c.texts, got, c.want)
		}
	}
}

func TestIntegersAreExact(t *testing.T) {
	for values, want := range map[string]string{
		"9007199254740993|-7||12.0|1e3|(1 200)|9223372036854775807": "[9007199254740993 -7 missing 12 1000 -1200 9223372036854775807]",
		"1|2.5":               `error: line 3*"2.5" is not a whole number`,
		"9223372036854775808": "error: is out of range",
	} {
		if got := readNumbers(t, Format{}, func(b *Batch) string { return fmt.Sprint(b.Integers(0, nil)) }, columnOf(values)); !matches(got, want) {
			t.Errorf("%s:\ngot  %s\nwant %s", values, got, want)
		}
	}
}

func TestDecimalsLearnTheirScale(t *testing.T) {
	for values, want := range map[string]string{
		"1|2.5||($0.25)":                      "{[100 250 missing -25] 2 []}",
		"1.5|0.30000000000000004|1e30":        "{[15 missing missing] 1 [1 2]}",
		"2.500000000000|1":                    "{[25 10] 1 []}",
		"0.000000001|999999999.5|12345678901": "{[1 999999999500000000 missing] 9 [2]}",
	} {
		got := readNumbers(t, Format{}, func(b *Batch) string {
			var d Decimals
			b.Decimals(0, &d)
			return fmt.Sprintf("{%v %d %v}", d.Values, d.Scale, d.Wide)
		}, columnOf(values))
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", values, got, want)
		}
	}
}

func TestSortKeysOrderAsNumbers(t *testing.T) {
	rising := strings.Fields("-1e9 -12.5 (12.25) -12 -0.001 0 1e-9 0.1 0.11 1 9007199254740992 9007199254740993 1e400")
	for i, a := range rising {
		for j, b := range rising {
			if got := bytes.Compare(pointNotation.AppendSortKey(nil, []byte(a)), pointNotation.AppendSortKey(nil, []byte(b))); got != cmp.Compare(i, j) {
				t.Errorf("%s against %s gives %d", a, b, got)
			}
		}
	}
}
