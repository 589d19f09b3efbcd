package records

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/datagen/samples"
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

func readAll(t *testing.T, source blocks.Source, format Format, wanted ...string) (names []string, rows [][]string, err error) {
	r, err := Open(t.Context(), source, format, wanted...)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	columns := make([]int, r.Fields)
	for i := range columns {
		columns[i] = i
	}
	plan, _ := NewPlan(axis.Choice{"read": "pread", "fanout": "serial", "parse": "simd"}, 1, 0)
	_, err = r.Scan(t.Context(), plan, columns, func(_ int, block *Block) error {
		for b := range block.Batches() {
			for i := range b.Len {
				var row []string
				for c := range b.Columns {
					row = append(row, string(b.Columns[c].Text(i)))
				}
				rows = append(rows, row)
			}
		}
		return nil
	})
	return r.Names, rows, err
}

func stream(text string) blocks.Source { return blocks.Stream("in", strings.NewReader(text)) }

func TestOpenSettlesForm(t *testing.T) {
	const clean = `["city" "n"] [["Oslo" "1"] ["Rome" "2"]]`
	for _, c := range []struct {
		text   string
		format Format
		want   string
	}{
		{text: "city,n\nOslo,1\nRome,2\n", want: clean},
		{text: "\ufeffcity;n\r\nOslo;1\r\nRome;2", want: clean},
		{text: "city\tn\rOslo\t1\rRome\t2\r", want: clean},
		{text: "\n\n city | n \n\nOslo|1\n \nRome|2\n\n", want: clean},
		{text: "sep=:\ncity:n\nOslo:1\nRome:2\n", want: clean},
		{text: "Sales\n\ncity,n\nOslo,1\nRome,2\n", want: clean},
		{text: "Sales,\n,\ncity,n\nOslo,1\nRome,2\n", want: clean},
		{text: "Sales, by city, 2024\ncity;n\nOslo;1\nRome;2\n", want: clean},
		{text: "Sales, by city, 2024\ncity,n\nOslo,1\nRome,2\n", want: clean},
		{text: "\"city\";\"n\"\n\"Oslo\";\"1\"\n\"Rome\";\"2\"\n", want: clean},
		{text: "\"open\nx,y\ncity,n\nOslo,1\nRome,2\n", format: Format{Skip: 2}, want: clean},
		{text: "a,b\r\"x\ry\",\"p\nq\"\r", want: `["a" "b"] [["x\ry" "p\nq"]]`},
		{text: "Oslo;1,5\nRome;2,5\n", format: Format{NoHeader: true}, want: `[] [["Oslo" "1,5"] ["Rome" "2,5"]]`},
		{text: "tags\na|b\nc\nd\n", want: `["tags"] [["a|b"] ["c"] ["d"]]`},
		{text: "city,n", want: `["city" "n"] []`},
		{text: "", want: `[] []`},
		{text: "city,2024\nOslo,1\n", format: Format{Header: true}, want: `["city" "2024"] [["Oslo" "1"]]`},
		{text: "Oslo,1\nRome,2\n", want: "line 1: the first row looks like data"},
		{text: "Oslo,5\nRome,N/A\nBern,3\n", want: "line 1: the first row looks like data"},
		{text: "2026-01-01 00:00,boot\n2026-01-01 0:05,run\n", want: "line 1: the first row looks like data"},
		{text: "in,10.0.0.1\nout,192.168.1.20\n", want: "line 1: the first row looks like data"},
		{text: "2026-01-01,boot\n", want: "line 1: the first row looks like data"},
		{text: "Oslo,1\n", want: "line 1: the first row looks like data"},
		{text: "time,2m_temperature\n", want: `["time" "2m_temperature"] []`},
		{text: "Oslo,\nRome,2\n", want: "line 1: the first row looks like data"},
		{text: "city,5\" n\rOslo,1\r", want: `["city" "5\" n"] [["Oslo" "1"]]`},
		{text: strings.Repeat(strings.Repeat("x", 99_999)+"\n", 200) + "city,n\nOslo,1\nRome,2\n", format: Format{Skip: 200}, want: clean},
		{text: "x\ry\ra,b\r1,2\r3\r", format: Format{Skip: 2}, want: "line 5: the row has 1 field"},
		{text: "a,b\n1,2", format: Format{Skip: 9}, want: `[] []`},
		{text: "a,b;c\nd,e;f\n", want: "Delimiter"},
		{text: "a,b\n1,2,3\n4,5,6\n", want: "line 2: the row has 3 fields where the first has 2"},
		{text: "a,b\n1,2\n\"3,4\n", want: "line 3: a quote opens"},
		{text: "\"a,b\n1,2\n", want: "line 1: a quote opens"},
		{text: "a,b\n1,\"2\n3,\"4\"\n", want: `line 2, column 2 ("b"): text follows a closing quote`},
		{text: "a\x00,\x00b\x00\n\x00", want: "Encoding"},
		{text: strings.Repeat("a,", MaxColumns) + "a\n", want: "the limit is 16384"},
		{text: "a,b\n1,2\n3,4\n5,\"" + strings.Repeat("no end\n", blocks.MaxRecord/6), want: "line 4: the record is longer"},
	} {
		names, rows, err := readAll(t, stream(c.text), c.format)
		got := fmt.Sprintf("%q %q", names, rows)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%.80q:\ngot  %.200s\nwant %s", c.text, got, c.want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add("title\r\"a\";b\r1,5;\"x\"\"\"\r", false)
	f.Fuzz(func(t *testing.T, text string, noHeader bool) {
		names, rows, err := readAll(t, stream(text), Format{NoHeader: noHeader}, "b")
		for _, row := range rows {
			if err == nil && !noHeader && len(row) != len(names) {
				t.Fatalf("row %q under header %q", row, names)
			}
		}
	})
}

func TestNotationIsSettledByTheFirstRows(t *testing.T) {
	for text, want := range map[string]string{
		"k;v\na;1,234\nb;2,5\n":  "{44 46 false ",
		"k;v\na;1,234\nb;2.5\n":  "{46 44 false ",
		"k,v\na,1.234\nb,987\n":  "{46 0 false ",
		"k;v\na;12\nb;1,234\n":   `line 3, column 2 ("v"): "1,234" has a mark`,
		"k;v\na;1.234\nb;987\n":  "Decimal",
		"k,v\na,\"1,234,567\"\n": "{46 44 false ",
	} {
		r, err := Open(t.Context(), stream(text), Format{})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintln(r.Notation(1)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestCSVSpectrum(t *testing.T) {
	for _, path := range samples.Glob(t, "csv-spectrum/*.csv") {
		var got, want []map[string]string
		answer, _ := os.ReadFile(strings.TrimSuffix(path, "csv") + "json")
		if err := json.Unmarshal(answer, &want); err != nil {
			t.Fatal(err)
		}
		names, rows, err := readAll(t, blocks.File(path), Format{})
		for _, row := range rows {
			object := map[string]string{}
			for i, name := range names {
				object[name] = row[i]
			}
			got = append(got, object)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

func TestSplitBoundsItsFields(t *testing.T) {
	var record Record
	text := []byte(strings.Repeat(",", 3*MaxColumns) + "x\n")
	if n, err := record.Split(text, ','); n != len(text) || err != nil || len(record.Fields) != MaxColumns+1 || record.Blank() {
		t.Errorf("%d bytes, %d fields, %v", n, len(record.Fields), err)
	}
}

// scanNumbers converts the second column of text as one block, and calls each after every batch.
func scanNumbers(ctx context.Context, t *testing.T, text string, each func()) (Notation, error) {
	r, err := Open(ctx, stream(text), Format{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	notation, err := r.Notation(1)
	if err != nil {
		t.Fatal(err)
	}
	plan, _ := NewPlan(axis.Choice{"read": "bufio", "fanout": "serial", "parse": "simd"}, 1, len(text))
	_, err = r.Scan(ctx, plan, []int{1}, func(_ int, block *Block) error {
		for b := range block.Batches() {
			b.Floats(0, nil)
			each()
		}
		return nil
	})
	return notation, err
}

func TestLateMarkInDoubtIsRefused(t *testing.T) {
	for late, refused := range map[string]bool{"1.500": true, "+12.500": true, "1.5": false, "0.500": false, "1234.500": false} {
		notation, err := scanNumbers(t.Context(), t, "k;v\n"+strings.Repeat("a;999\n", 20_000)+"a;"+late+"\n", func() {})
		_, spellErr := notation.AppendPlain(nil, []byte(late))
		for _, err := range []error{err, spellErr} {
			if refused && !errors.Is(err, errDoubtfulMark) || !refused && err != nil {
				t.Errorf("%q: got %v", late, err)
			}
		}
	}
}

func TestCancellationEndsABlock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	batches := 0
	_, err := scanNumbers(ctx, t, "k,v\n"+strings.Repeat("a,1\n", 50_000), func() { batches++; cancel() })
	if batches != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d batches, %v", batches, err)
	}
}
