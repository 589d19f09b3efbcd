package column

import (
	"strings"
	"testing"
)

func TestProfile(t *testing.T) {
	names := Types{Timestamp: "timestamp", FineTimestamp: "fine", ZonedTimestamp: "zoned", DecimalDigits: 38}
	commas, semicolons := Style{Delimiter: ','}, Style{Delimiter: ';'}
	for _, test := range []struct {
		style Style
		want  string
		// columns holds columns that get the wanted type, each as its values joined by |.
		columns []string
	}{
		{commas, "bigint", []string{"0|-5|9223372036854775807", "20240131"}},
		{commas, "decimal(18,3)", []string{"1.234", "-0.5|7|12.0|0.125", "12.500|3"}},
		{commas, "decimal(38,2)", []string{"12345678901234567890.12"}},
		{commas, "boolean", []string{"true|FALSE"}},
		{commas, "date", []string{"2024-02-29|2024/03/01"}},
		{commas, "timestamp", []string{"2024-01-02|2024-01-02T03:04:05.000", "2024-01-02 3:04 PM"}},
		{commas, "fine", []string{"2024-01-02 03:04:05.123456"}},
		{commas, "zoned", []string{"2024-01-02T03:04:05Z|2024-01-02 03:04:05.5+05:30|2024-01-02 03:04 -0800"}},
		{commas, "", []string{
			"3.10|3.1", "1|007", "00.5", "+4930123", "-0", "1e3", " 1", "1|", "1.", ".5", "$5", "5%", "1,5", "1,234.50", "9223372036854775808", "1|true", "t|f",
			"0." + strings.Repeat("1", 31), "2023-02-29", "0000-00-00", "2024.1.2", "2024-01", "2024-01-02|5", "31/12/2026", "2024-01-02 23:59:60",
			"2024-01-02 03:04:05.1234567", "2024-01-02 03:04Z|2024-01-02 03:04", "2024-01-02 03:04 CST", "10:30:00",
		}},
		{semicolons, "decimal(18,3)", []string{"1,234|0,5", "0,125", "1.234|1.5"}},
		{semicolons, "", []string{"1,234|5", "1.234", "1,5|1.5"}},
		{Style{Point: ','}, "decimal(18,3)", []string{"1,234"}},
		{Style{Point: ','}, "", []string{"1.5"}},
		{Style{DateFormat: MonthFirst}, "date", []string{"12/31/2026|31 Dec 2026|Sept 1, 2026"}},
		{Style{DateFormat: MonthFirst}, "", []string{"31/12/2026", "12/31/26", "1 2 2026", "May", "1/2-2026"}},
	} {
		for _, values := range test.columns {
			var total Profile
			for value := range strings.SplitSeq(values, "|") {
				var p Profile
				p.Add([]byte(value), test.style)
				total.Merge(p)
			}
			if got := total.Type(names); got != test.want {
				t.Errorf("%s in the style %+v got the type %q, want %q", values, test.style, got, test.want)
			}
		}
	}
}

// FuzzProfile checks that a column of the inferred type takes the value.
func FuzzProfile(f *testing.F) {
	for _, seed := range []string{"-12", "0.50", "31.12.2026 1:02 pm", "2024-01-02T03:04:05.6+02", "1 Jan 2027", "0\x000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var p Profile
		p.Add([]byte(text), Style{DateFormat: DayFirst})
		name, scale, _ := strings.Cut(p.Type(Types{"timestamp", "timestamp", "timestamp with time zone", 38}), "(")
		_, scale, _ = strings.Cut(strings.TrimSuffix(scale, ")"), ",")
		c := Standard("c", name, "", scale)
		c.DateFormat, c.Zoned, c.Notation.Point = DayFirst, strings.HasSuffix(name, "zone"), p.Point()
		sent, err := c.Convert([]byte(text))
		if err != nil || c.Kind == Integer && string(sent) != text {
			t.Fatalf("as %s, %q became %q: %v", name, text, sent, err)
		}
	})
}
