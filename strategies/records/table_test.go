package records

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// files makes a source of texts, named 1, 2 and so on.
func files(texts ...string) blocks.Source {
	var sources []blocks.Source
	for i, text := range texts {
		sources = append(sources, blocks.Stream(fmt.Sprint(i+1), strings.NewReader(text)))
	}
	return blocks.Join(sources...)
}

func tempFile(t *testing.T, text string) blocks.Source {
	path := filepath.Join(t.TempDir(), "in")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return blocks.File(path)
}

// A scanner is a [Table.Scan], or a [Reader.Scan] of some columns.
type scanner func(do func(worker int, b *Block) error) (Summary, error)

// collect returns what show makes of each batch, in order.
func collect(scan scanner, show func(b *Batch) []string) (all []string, _ Summary, _ error) {
	summary, err := scan(func(_ int, block *Block) error {
		var shown []string
		for b := range block.Batches() {
			shown = append(shown, show(b)...)
		}
		return block.InOrder(func() error {
			all = append(all, shown...)
			return nil
		})
	})
	return all, summary, err
}

func scanOf(t *testing.T, table *Table, plan Plan) scanner {
	return func(do func(int, *Block) error) (Summary, error) {
		defer table.Close()
		return table.Scan(t.Context(), plan, do)
	}
}

func eachRow(show func(b *Batch, row int) string) func(*Batch) []string {
	return func(b *Batch) (shown []string) {
		for row := range b.Len {
			shown = append(shown, show(b, row))
		}
		return shown
	}
}

func joinFields(b *Batch, row int) string {
	var fields []string
	for i := range b.Columns {
		fields = append(fields, string(b.Columns[i].Text(row)))
	}
	return strings.Join(fields, "|")
}

// outcome is the rows joined by spaces, or else the error.
func outcome(rows []string, _ Summary, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.Join(rows, " ")
}

// matches compares rows exactly. Of an error, want gives parts in order, with * between them.
func matches(got, want string) bool {
	if !strings.HasPrefix(want, "error: ") {
		return got == want
	}
	found := true
	for part := range strings.SplitSeq(strings.Replace(want, " ", " *", 1), "*") {
		if _, got, found = strings.Cut(got, part); !found {
			break
		}
	}
	return found
}

// oneBatch makes a single batch of a short text.
var oneBatch = Plan{Parse: LineParser(splitWithIndexByte)}

func smallBlocks(parser Parser, size int) Plan {
	return Plan{blocks.Plan{Workers: 3, BlockSize: size}, parser}
}

func TestTableMatchesColumnsByName(t *testing.T) {
	for _, c := range []struct {
		texts  []string
		fields []Field
		want   string
	}{
		{[]string{"", "k,v\na,1\n", "V;K\n2;b\n", "k,v\n", "x,k,v\n-,c,3"}, []Field{{Name: "k"}, {Name: "v"}}, "a|1 b|2 c|3"},
		{[]string{"k,v\na,1\n", "v,k\n2,b\n", "x,y\nc,3\n"}, []Field{{Name: "1"}}, "a b c"},
		{[]string{"k,K\na,b\n"}, []Field{{Name: "K"}, {Name: "k"}}, "b|a"},
		{[]string{"Trading Day,v\n1,a\n", "v\nb\n"}, []Field{{Aliases: []string{"day", "TradingDay"}, Optional: true}, {Name: "v"}}, "1|a |b"},
		{[]string{"k,v\na,1\n", "k,w\nb,2\n"}, []Field{{Name: "v", Option: "Value"}}, `error: 2: no column is named "v"*"k", "w"*Value`},
		{[]string{"k,v,k\na,1,b\n"}, []Field{{Name: "k"}}, "error: columns 1 and 3 are both named"},
		{[]string{"k,v\na,1\nb\n", "k,v\nc\n"}, []Field{{Name: "k"}}, "error: 1: line 3"},
		{[]string{"k,v\na,1\n", "v,k,\n2,b,\n", "K,v\nc,3,\n"}, nil, "a|1 b|2 c|3"},
		{[]string{"k,v,\na,1,\n", "v,k\n2,b\n"}, nil, "a|1| b|2|"},
		{[]string{"k,v,\na,1,\nb,1,234\n"}, []Field{{Name: "v"}}, "error: line 3*no name*Ragged"},
		{[]string{"k,v,\na,1,note\nb,2,\n"}, []Field{{Name: "v"}}, "1 2"},
		{[]string{"k,v\na,1\n", "k,v,\nb,2,\nc,3,lost\n"}, nil, "error: 2: line 3: the row has a value in the last column"},
		{[]string{"k,v\na,1\n", "k,w\nb,2\n"}, nil, `error: 2: its columns differ from those of 1: it lacks "v" and adds "w"`},
	} {
		for _, parser := range Parse.Values {
			table, err := OpenTable(t.Context(), files(c.texts...), Format{}, c.fields...)
			if c.fields == nil {
				table, err = OpenWholeTable(t.Context(), files(c.texts...), Format{})
			}
			got := outcome(nil, Summary{}, err)
			if err == nil {
				got = outcome(collect(scanOf(t, table, smallBlocks(parser.Impl, 7)), eachRow(joinFields)))
			}
			if !matches(got, c.want) {
				t.Errorf("%q, %s:\ngot  %s\nwant %s", c.texts, parser.Name, got, c.want)
			}
		}
	}
}

func TestRowsComeInTheFirstFilesForm(t *testing.T) {
	texts := []string{"k,v,note\n\"a\",1,x\n", "v;extra;k\r\n2,5;y;b \"c\"\r\n3;z;\"d;\"\"\"\r\n"}
	table, err := OpenTable(t.Context(), files(texts...), Format{}, Field{Name: "k"})
	if err != nil {
		t.Fatal(err)
	}
	got := outcome(collect(scanOf(t, table, Plan{}), eachRow(func(b *Batch, row int) string {
		name, offset := table.Locate(b.Position(row))
		return fmt.Sprintf("%s@%d=%s", name, offset, b.TableRow(row))
	})))
	if want := `1@9="a",1,x 2@11=b "c","2,5", 2@24="d;""",3,`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestKeepNarrowsEverything(t *testing.T) {
	table, err := OpenTable(t.Context(), files("k,v\na,x\n\"b\"\"\n\",NA\nc,x\nd,\"4\"\ne,bad\n"), Format{Null: []string{"NA"}, SkipBad: true}, Field{Name: "k"}, Field{Name: "v"})
	if err != nil {
		t.Fatal(err)
	}
	rows, summary, err := collect(scanOf(t, table, oneBatch), func(b *Batch) []string {
		b.Keep([]uint32{1, 2, 3, 4})
		b.Keep([]uint32{0, 2, 3})
		values := b.Integers(1, nil)
		return eachRow(func(b *Batch, row int) string {
			return fmt.Sprintf("%d:%q,%t,%t,%t", b.Line(row), b.Columns[0].Text(row), b.Columns[1].Quoted(row), b.Columns[1].Null(row), values[row] == 4)
		})(b)
	})
	want := `3:"b\"\n",false,true,false 6:"d",true,false,true 7:"e",false,false,false`
	if got := outcome(rows, summary, err); got != want || summary.Bad != 1 || summary.FirstBad[0].Line != 7 {
		t.Errorf("got  %s, %+v\nwant %s", got, summary, want)
	}
}

func sumColumn(t *testing.T, source blocks.Source, format Format) (Summary, error) {
	table, err := OpenTable(t.Context(), source, format, Field{Name: "v"})
	if err != nil {
		t.Fatal(err)
	}
	_, summary, err := collect(scanOf(t, table, smallBlocks(Parser{}, 9)), func(b *Batch) []string {
		b.Decimals(0, new(Decimals))
		return nil
	})
	return summary, err
}

func TestSkippingEveryRowFails(t *testing.T) {
	skip := Format{SkipBad: true}
	if _, err := sumColumn(t, files("k,v\na,x\nb,1,2\n", "k,v\nc,y\n"), skip); !errors.Is(err, ErrAllSkipped) {
		t.Errorf("got %v", err)
	}
	summary, err := sumColumn(t, files("k,v\na,x\nb,x\nc,x\nd,x\n", "k,v\ne,1\nf,x\ng,x\n"), skip)
	if last := summary.FirstBad[badExamples-1]; err != nil || summary.Bad != 6 || last.Input != "2" || last.Line != 3 {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestSummariesAddUpAcrossProcesses(t *testing.T) {
	var total Summary
	for _, text := range []string{"Sales\nk,v\na,$1\nb,N/A\n", "k,v\nc,2 €\n"} {
		summary, err := sumColumn(t, files(text), Format{SkipBad: true})
		var wire bytes.Buffer
		var received Summary
		if err := errors.Join(err, gob.NewEncoder(&wire).Encode(summary), gob.NewDecoder(&wire).Decode(&received)); err != nil {
			t.Fatal(err)
		}
		total.Add(received)
	}
	total.Renumber(func(line int64) int64 { return line + 100 })
	if got := fmt.Sprint(total.Notices()); total.Rows != 3 || !matches("error: "+got, `error: title*1: line 104, column 2 ("v"): "N/A"*Null`) {
		t.Errorf("%d rows, %s", total.Rows, got)
	}
	if err := total.Check(); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("two units gave %v", err)
	}
}

// scanRanges reads a file in two ranges, as another process would, from its form as JSON.
func scanRanges(t *testing.T, source blocks.Source, cut int64) (all []string, _ Summary, _ error) {
	r, err := Open(t.Context(), source, Format{})
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	var form Form
	wire, _ := json.Marshal(r.Form)
	if err := json.Unmarshal(wire, &form); err != nil {
		t.Fatal(err)
	}
	for _, part := range []blocks.Source{source.Range(0, cut), source.Range(cut, 1<<40)} {
		r, err := OpenForm(t.Context(), part, form)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		rows, _, err := collect(func(do func(int, *Block) error) (Summary, error) { return r.Scan(t.Context(), Plan{}, []int{0, 1}, do) },
			eachRow(func(b *Batch, row int) string { return fmt.Sprint(b.Position(row), "=", joinFields(b, row)) }))
		if all = slices.Concat(all, rows); err != nil {
			return nil, Summary{}, err
		}
	}
	return all, Summary{}, nil
}

func TestRangesOfAFormAreRightOrRefused(t *testing.T) {
	const text = "Sales\n\nk;v\na;1\n\"b\nx;9\n\";2\nTotal;3\nc;4\n"
	plain, withTotal := tempFile(t, text), tempFile(t, text+"Total;7\n\n\n")
	for cut := range int64(len(text)) + 10 {
		want := "11=a|1 15=b\nx;9\n|2 26=Total|3 34=c|4"
		if cut > 15 && cut <= 22 {
			want = "error: the byte range ends inside a quoted field"
		}
		if got := outcome(scanRanges(t, plain, cut)); !matches(got, want) {
			t.Errorf("cut at %d: got %q", cut, got)
		}
		if got := outcome(scanRanges(t, withTotal, cut)); cut > 22 && !matches(got, "error: Total;7*SkipLast") {
			t.Errorf("with a total, cut at %d: got %q", cut, got)
		}
	}
}
