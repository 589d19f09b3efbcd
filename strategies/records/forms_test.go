package records

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// readForm returns the names and then the rows, as a task that stores text would see them.
func readForm(t *testing.T, source blocks.Source, format Format, plan Plan, wanted ...string) string {
	table, err := OpenWholeTable(t.Context(), source, format, wanted...)
	if err != nil {
		return outcome(nil, Summary{}, err)
	}
	rows, summary, err := collect(scanOf(t, table, plan), func(b *Batch) []string {
		b.CheckNulls()
		return eachRow(joinFields)(b)
	})
	return outcome(append([]string{strings.Join(table.First.Names, "|") + ":"}, rows...), summary, err)
}

func TestAGuessNeverCostsARow(t *testing.T) {
	const summarized = "Text,,Sum\nCredits,,5\nDebits,,1\nBalance,,9\n\nDate,Text,Amount,Left\n1/2/24,Shop,-1,9\n"
	zero, one := new(0), new(1)
	for _, c := range []struct {
		text   string
		format Format
		wanted []string
		want   string
	}{
		// Titles need proof.
		{text: "Report\nname,city\nAnn,Leeds\n", want: `error: line 1*Header*Skip to 1`},
		{text: "Report\nname,city\nAnn,Leeds\n", wanted: []string{"city"}, want: "name|city: Ann|Leeds"},
		{text: "Report\n\nname,city\nAnn,Leeds\n", want: "name|city: Ann|Leeds"},
		{text: "Report\nname,day\nAnn,7 Nov 2023\n", want: "name|day: Ann|7 Nov 2023"},
		{text: "tags\n\na|b\n\nc|d\n", want: "error: Header"},
		{text: "x\ny\nReport\nname,city\nAnn,Leeds\n", format: Format{Skip: 2}, want: `error: line 3*Skip to 3`},
		{text: "name,city\nAnn,Leeds,none\nBob,York,3\nCy,Bath,4\n", want: "error: Header"},
		{text: "a,b,c\nx,y\nz,1\n", want: "error: Header and Ragged"},
		{text: "a,b,c\nx,y\nz,1\n", format: Format{Ragged: true}, want: "a|b|c: x|y| z|1|"},
		{text: "Account,1,\nDate,Text,Amount\n2024-01-02,Rent,5\n", wanted: []string{"Amount"}, want: "Date|Text|Amount: 2024-01-02|Rent|5"},
		{text: "Account,1,\n,,\nDate,Text,Amount\n2024-01-02,Rent,5\n", want: "Date|Text|Amount: 2024-01-02|Rent|5"},
		{text: "Account,Main\n\nText,Amount\nRent,5\n", want: `error: Skip to 2`},
		{text: "Account,Main\nText,Amount\nRent,5\n", wanted: []string{"Text", "Amount"}, want: "Text|Amount: Rent|5"},
		{text: "name,qty\nAnn,none\nBob,3\n", want: "name|qty: Ann|none Bob|3"},
		{text: "Account,Main\nOwner,Ann\nDate,Amount\n2024-01-01,5\n", want: `error: Skip to 2`},
		{text: "Account,Main\nOwner,Ann\nDate,Amount\n2024-01-01,5\n", wanted: []string{"Amount"}, want: "Date|Amount: 2024-01-01|5"},
		{text: summarized, format: Format{SkipBad: true}, want: `error: Skip to 5`},
		{text: summarized, wanted: []string{"Text", "Amount"}, want: "Date|Text|Amount|Left: 1/2/24|Shop|-1|9"},
		// A first row of values is data.
		{text: "Rent,(500.00)\nPay,12 €\n", want: "error: NoHeader"},
		{text: "\"Nov 7, 2023\",Rent\n\"October 12, 2023\",Pay\n", want: "error: NoHeader"},
		{text: "Ann,N/A\nBob,5\n", want: "error: NoHeader"},
		{text: "Ann,,Leeds\nBob,5,York\n", want: "error: NoHeader"},
		{text: "city,Jan 2024,may\nOslo,1,2\n", want: "city|Jan 2024|may: Oslo|1|2"},
		{text: ",a\n0,1\n", want: "|a: 0|1"},
		// An empty last column is no difference, but one with a value is.
		{text: "a,b\r\nx,1,\r\ny,2\r\nz,3,\r\n", want: "a|b: x|1 y|2 z|3"},
		{text: "a,b,\r\nx,1\r\ny,2,\r\nz,3\r\n", want: "a|b: x|1 y|2 z|3"},
		{text: "a,b,\r\nx,1,\r\ny,2\r\nz,3,4\r\n", want: "a|b|: x|1| y|2| z|3|4"},
		{text: "a,b,\nx,1,note\ny,2\n", want: "a|b|: x|1|note y|2|"},
		{text: "a,b\n" + strings.Repeat("x,1,\n", 50) + "y,2,3\n", want: "error: line 52: the row has 3 fields"},
		{text: "a,b\nx,1\ny,2\nSmith, J,\n", want: "error: line 4: the row has 3 fields*SkipBad"},
		// Quotes and escapes.
		{text: "a\tb\n1\t\"x\ty\nz\"\n", want: `error: line 2*Quote to "none"`},
		{text: "a\tb\n1\t\"x\ty\nz\"\n", format: Format{SkipBad: true}, want: "error: Quote"},
		{text: "a\tb\n1\t\"x\ty\nz\"\n", format: Format{Quote: `"`}, want: "a|b: 1|x\ty\nz"},
		{text: "a\tb\n1\t\"x\ny\"\n", want: "a|b: 1|x\ny"},
		{text: "a\tb\n1\t\"Heroes\" live\n", want: `error: closing quote*Quote to "none"`},
		{text: "a\tb\n1\t\"open\n2\tx\n", want: `error: never closes*Quote to "none"`},
		{text: "a,b\n1,x\\,y\n2,z\n", want: "error: Escape"},
		{text: "a,b\n1,\"x\\\"\"\n", want: "error: Escape"},
		{text: "a,b\n1,x\\\ny\n2,\"\\\\\"\n3\n", format: Format{Escape: true}, want: "error: line 5"},
		// Nulls.
		{text: "a,b\n1,NULL\n", want: `error: line 2, column 2*Null to "NULL"*Null to ""`},
		{text: "a,b\n1,\\N\n", format: Format{Escape: true, SkipBad: true}, want: "error: Null"},
		{text: "a,b\n1,\"NULL\"\n2,N/A\n", want: "a|b: 1|NULL 2|N/A"},
		{text: "a,b\n1,NULL\n", format: Format{Null: []string{""}}, want: "a|b: 1|NULL"},
		{text: "a,b\r\n1,-\r\n2,\"-\"\r\n", format: Format{Null: []string{"-"}}, want: "a|b: 1| 2|-"},
		// Comments.
		{text: "# note\nk,v\na,1\n# b,2\n", wanted: []string{"k"}, want: "error: Comment"},
		{text: "# logger, roof\nk,v\na,b\n", want: "error: Comment"},
		{text: "#logger,roof\nk,v\na,1\n", want: "error: Comment"},
		{text: "#id,name\n1,Ann\n", want: "#id|name: 1|Ann"},
		{text: "#,name\n#1,Ann\n", want: "#|name: #1|Ann"},
		{text: "# x,y\n1,2\n", format: Format{Comment: None}, want: "# x|y: 1|2"},
		{text: "#ff0000,red\n#00ff00,green\n", format: Format{NoHeader: true}, want: ": #ff0000|red #00ff00|green"},
		{text: "k,v\na,1\n# note\n", want: "error: line 3*Comment"},
		{text: "# \"open\rk,v\r\"a\r#\",1\r#,\"\rb,2\r", format: Format{Comment: "#"}, want: "k|v: a\r#|1 b|2"},
		// Totals and footers.
		{text: "k,v\na,1\n合计,1\n,\n\n", want: `error: line 3*SkipLast to 1`},
		{text: "k,w,v\na,x,1\n,Grand Total:,1", format: Format{SkipBad: true}, want: "error: SkipLast"},
		{text: "k,v\nTotal,1\nTotalEnergies,2\n", want: "k|v: Total|1 TotalEnergies|2"},
		{text: "k,v\na,1\nTotal,1\n", format: Format{SkipLast: zero}, want: "k|v: a|1 Total|1"},
		{text: "k,v\ra,1\r\"End\r,\r", format: Format{SkipLast: one}, want: "k|v: a|1"},
		{text: "k,w,v\na,x,1\n(1 row)\n", want: "error: line 3*SkipLast"},
		{text: "k,w,v\na,x\n(1 row)\n", format: Format{Ragged: true}, want: "error: line 3*SkipLast"},
		{text: "k,w,v\r\na,x\r\n,\r\nb\r\n", format: Format{Ragged: true, SkipLast: zero}, want: "k|w|v: a|x| b||"},
		{text: "k,v\na,1\n\"two\nlines\",1\n", format: Format{SkipLast: one}, want: "error: line 3*SkipLast*counts lines"},
		{text: "k,v\na,1\nTotal,1\n\n\"By SAP, today\",\n", want: "error: line 3*SkipLast to the number of lines"},
		{text: "k,v\na,1\nTotal,1\n\nBy SAP\n", format: Format{SkipLast: one}, want: "error: line 3*looks like a total"},
		{text: "k,v\na,1\nTotal,1\n\nBy SAP\n", format: Format{SkipLast: new(2)}, want: "k|v: a|1"},
		{text: "k,v\nTotal Wine,1\nBy SAP\n", format: Format{SkipLast: one}, want: "k|v: Total Wine|1"},
		// Mixed line ends.
		{text: "k,v\r\r\na,\"x\r\"\r\r\nb,y\r\r\n", want: "k|v: a|x\r b|y"},
		{text: "k,v\r\r\na,x\r\r\nb\r\r\n", want: "error: line 3"},
		{text: "k,v\ra,1\nb,2\r\nc,3", want: "k|v: a|1 b|2 c|3"},
		{text: "k,v\na,1\rb,2\r", want: "error: line 2: the line ends are mixed"},
		{text: "k,w,v\na,1\rb,2\r", format: Format{Ragged: true}, want: "error: line 2: the line ends are mixed"},
		{text: "k\n\"a\rb\"\n", want: "k: a\rb"},
	} {
		for _, parser := range Parse.Values {
			for _, size := range []int{5, 0} {
				if got := readForm(t, stream(c.text), c.format, smallBlocks(parser.Impl, size), c.wanted...); !matches(got, c.want) {
					t.Fatalf("%.80q, %+v, %s:\ngot  %q\nwant %q", c.text, c.format, parser.Name, got, c.want)
				}
			}
		}
	}
}

func TestCheckTotalLooksAboveFooters(t *testing.T) {
	layout := Layout{Syntax: Syntax{Delimiter: ','}, Fields: 2}
	for rows, asks := range map[string]bool{"a,1\nTotal,1\n": true, "Total,1\n\nBy SAP,\n": true, "Total,1\na,1\nBy SAP\n": false, "": false} {
		if err := layout.CheckTotal([]byte(rows), nil); (err != nil) != asks || layout.CheckTotal([]byte(rows), new(0)) != nil {
			t.Errorf("%q: got %v", rows, err)
		}
	}
}

func formatOf(flags uint16) Format {
	set := func(bit int) bool { return flags>>bit&1 == 1 }
	format := Format{Name: CSV, Escape: set(0), Ragged: set(1), NoHeader: set(2), SkipBad: set(3)}
	if set(4) {
		format.Quote = None
	}
	if set(5) {
		format.Comment = "#"
	}
	if set(6) {
		format.Null = []string{`\N`}
	}
	if set(7) {
		format.SkipLast = new(int(flags >> 8 & 1))
	}
	return format
}

// writeValue writes as a dump would, and shares no code with the reader.
func writeValue(random *rand.Rand, format Format, value string) string {
	switch {
	case format.Quote != None && (!format.Escape || random.IntN(2) == 0):
		if format.Escape {
			return `"` + strings.NewReplacer(`\`, `\\`, `"`, []string{`\"`, `""`}[random.IntN(2)]).Replace(value) + `"`
		}
		if strings.ContainsAny(value, "\",\r\n#") {
			return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
	case format.Escape:
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, ",", `\,`, "#", `\#`, "\r", `\r`, "\n", []string{`\n`, "\\\n"}[random.IntN(2)]).Replace(value)
	}
	return value
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for round := range 300 {
		format := formatOf(uint16(random.Uint32()))
		format.NoHeader, format.Header, format.SkipBad, format.SkipLast, format.Delimiter = false, true, false, new(0), ','
		values := []string{"abc", "a longer value", `5" nail`, `"`, `a\b`, `\`, "", "a,b", "#1", "a\nb", "\r\n"}
		if format.Quote == None && !format.Escape {
			values = values[:7]
		}
		lineEnd, rarity := []string{"\n", "\r\n", "\r"}[round%3], 1+random.IntN(100)>>random.IntN(7)
		text, want := "id,a,b"+lineEnd, []string{"id|a|b:"}
		for row := range random.IntN(200) {
			read, written := []string{fmt.Sprint(row), "", ""}, []string{fmt.Sprint(row)}
			for i := 1; i < len(read) && (!format.Ragged || random.IntN(rarity) > 0); i++ {
				if read[i] = values[random.IntN(2)]; random.IntN(rarity) == 0 {
					read[i] = values[random.IntN(len(values))]
				}
				if written = append(written, writeValue(random, format, read[i])); format.Null != nil && random.IntN(rarity) == 0 {
					read[i], written[i] = "", `\N`
				}
			}
			if format.Comment != "" && random.IntN(rarity) == 0 {
				text += []string{`#,a,b`, `#,"`, `#\`}[random.IntN(3)] + lineEnd
			}
			text, want = text+strings.Join(written, ",")+lineEnd, append(want, strings.Join(read, "|"))
		}
		for _, parser := range Parse.Values {
			if got := readForm(t, stream(text), format, smallBlocks(parser.Impl, random.IntN(4000)>>random.IntN(8))); got != strings.Join(want, " ") {
				t.Fatalf("%q, %+v, %s:\ngot  %q\nwant %q", text, format, parser.Name, got, strings.Join(want, " "))
			}
		}
	}
}

// FuzzFormats checks that no parser or block size changes the rows or the error, whatever the options.
func FuzzFormats(f *testing.F) {
	f.Add("# c\na,b,\n1,\"x\\\"\",\n\\N,2\n3\nTotal,4\n", uint16(0xff), uint8(5))
	f.Add("a\tb\r1\t\"\r2\t\"\r", uint16(0x10), uint8(3))
	f.Add("t\n\na;b\n1;$2;\n3;4;\nx\ry;\n", uint16(0x0a), uint8(9))
	f.Fuzz(func(t *testing.T, text string, flags uint16, blockSize uint8) {
		outcomes := []string{readForm(t, stream(text), formatOf(flags), Plan{})}
		for _, parser := range Parse.Values {
			outcomes = append(outcomes, readForm(t, stream(text), formatOf(flags), smallBlocks(parser.Impl, int(blockSize))))
		}
		if len(slices.Compact(slices.Clone(outcomes))) > 1 {
			t.Fatalf("%q, %+v: %q", text, formatOf(flags), outcomes)
		}
	})
}

func TestLinesEndAtEveryLoneCR(t *testing.T) {
	for _, first := range []string{"a\n", strings.Repeat("a\n", headSize)} {
		in, err := OpenLines(t.Context(), stream("title\n"+first+"b\rc\r\nd\re\nend\n"), Format{Skip: 1, SkipLast: new(1)})
		if err != nil {
			t.Fatal(err)
		}
		var got string
		err = in.Scan(t.Context(), blocks.Plan{Workers: 1}, blocks.Lines, func(_ int, b *blocks.Block) error {
			EndLinesAtCR(b)
			got += string(b.Data)
			return nil
		})
		if rest := strings.TrimPrefix(got, first); err != nil || rest != "b\nc\nd\ne\n" {
			t.Errorf("got %.40q, %v", rest, err)
		}
	}
}
