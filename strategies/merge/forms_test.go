package merge_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
)

const (
	bom = "\ufeff"
	// In GBK these two characters differ as "A" and "a" do.
	gbkUpper, gbkLower = "\x81\x41", "\x81\x61"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

type files = []string

func with(format records.Format) merge.Options { return merge.Options{Format: format} }

func TestForms(t *testing.T) {
	le := func(text string) string { return utf16(unicode.LittleEndian, text) }
	be := func(text string) string { return utf16(unicode.BigEndian, text) }
	union, noHeader := merge.Options{Union: true}, merge.Options{Format: records.Format{NoHeader: true}}
	wide := strings.Repeat("column,", 5000) + "z\n"
	wideRow := strings.Repeat("1,", 5000) + "2\n"
	for _, c := range []struct {
		name      string
		opts      merge.Options
		files     files
		want      string
		rewritten int
	}{
		{name: "same header", files: files{"a,b\n1,2\n", "a,b\n3,4\n"}, want: "a,b\n1,2\n3,4\n"},
		{name: "no final newline", files: files{"a,b\n1,2", "a,b\n3,"}, want: "a,b\n1,2\n3,\n"},
		{name: "CRLF", files: files{"a,b\r\n1,2", "a,b\r\n3,4\r", "a,b\r\n5,6\r\n"}, want: "a,b\r\n1,2\r\n3,4\r\n5,6\r\n"},
		{name: "CR", files: files{"a,b\r1,2", "a,b\r\n3,4\r\n", "a,b\r5,6\r"}, want: "a,b\r1,2\r3,4\r5,6\r", rewritten: 3},
		{name: "line ends differ", files: files{"a,b\n1,2\n", "a,b\r\n3,4\r\n", "a,b\r5,6"}, want: "a,b\n1,2\n3,4\n5,6\n", rewritten: 2},
		{name: "empty and header-only", files: files{"", bom, "\n", "a,b\n", "a,b", "B,A\n", "a,b\n1,2\n", ""}, want: "a,b\n1,2\n"},
		{name: "first header unended", files: files{"a,b", "a,b\n1,2\n"}, want: "a,b\n1,2\n"},
		{name: "all empty", files: files{"", ""}},
		{name: "BOM first", files: files{bom + "a,b\n1,2\n", "a,b\n3,4\n", bom + "a,b\n5,6\n"}, want: bom + "a,b\n1,2\n3,4\n5,6\n"},
		{name: "BOM later", files: files{"a,b\n1,2\n", bom + "a,b\n3,4\n", bom + "b,a\n6,5\n"}, want: "a,b\n1,2\n3,4\n5,6\n", rewritten: 1},
		{name: "order, case, spaces", files: files{"a,b\n1,2\n", "B , A\n4,3\n"}, want: "a,b\n1,2\n3,4\n", rewritten: 1},
		{name: "names differ only in case", files: files{"a,A\n1,2\n", "A,a\n4,3\n"}, want: "a,A\n1,2\n3,4\n", rewritten: 1},
		{name: "repeated names", files: files{"x,x,y\n1,2,3\n", "y,x,x\n6,4,5\n"}, want: "x,x,y\n1,2,3\n4,5,6\n", rewritten: 1},
		{name: "trailing delimiter", files: files{"a,b\n1,2\n", "a,b,\n3,4,\n"}, want: "a,b\n1,2\n3,4\n", rewritten: 1},
		{name: "trailing delimiter first", files: files{"a,b,\n1,2,\n", "a,b\n3,4\n"}, want: "a,b,\n1,2,\n3,4,\n", rewritten: 1},
		{name: "quotes dropped", files: files{"a,b\n1,2\n", "\"a\",\"b\"\n\"3\",\"x\"\"y\"\n"}, want: "a,b\n1,2\n3,\"x\"\"y\"\n", rewritten: 1},
		{name: "quotes added", files: files{"\"a\",\"b\"\n", "a,b\n3,4\n"}, want: "\"a\",\"b\"\n\"3\",\"4\"\n", rewritten: 1},
		{name: "delimiter", files: files{"a,b\n1,2\n", "a;b\n1,5;x\n", "a\tb\n5\"\t6\n"}, want: "a,b\n1,2\n\"1,5\",x\n\"5\"\"\",6\n", rewritten: 2},
		{name: "break in the header", files: files{"\"a\nz\",b\n1,2\n", "\"a\nz\",b\n3,4\n", "b,\"a\nz\"\n6,5\n"}, want: "\"a\nz\",b\n1,2\n3,4\n5,6\n", rewritten: 1},
		{name: "other break in the header", files: files{"\"a\nz\",b\n1,2\n", "\"a\r\nz\",b\r\n3,4\r\n"}, want: "\"a\nz\",b\n1,2\n3,4\n", rewritten: 1},
		{name: "no header, decimal commas", opts: noHeader, files: files{"1,2\n", "3,5;4\n6;7\n", "x;y,8\nz,9\n"}, want: "1,2\n\"3,5\",4\n6,7\nx;y,8\nz,9\n", rewritten: 1},
		{name: "break in the last row", files: files{"a,b\n1,\"x\ny\""}, want: "a,b\n1,\"x\ny\"\n"},
		{name: "LF inside CRLF", files: files{"a,b\r\n1,\"x\ny\"\r\n"}, want: "a,b\r\n1,\"x\ny\"\r\n"},
		{name: "one empty field", files: files{"a\n\"\"\n", "a\nx\n"}, want: "a\n\"\"\nx\n"},
		{name: "ragged rows pass unchecked", files: files{"a,b\n1,2\n", "a,b\n3\n4,5"}, want: "a,b\n1,2\n3\n4,5\n"},
		{
			name: "numbers in the header", opts: merge.Options{Format: records.Format{Header: true}},
			files: files{"0,1,2\n0,5,6\n", "0,1,2\n1,7,8\n", "2,1,0\n4,3,2\n"}, want: "0,1,2\n0,5,6\n1,7,8\n2,3,4\n", rewritten: 1,
		},
		{name: "dates in the header", files: files{"town,1/22/20,2024Q1\nOslo,5,up\n", "town,1/22/20,2024Q1\n"}, want: "town,1/22/20,2024Q1\nOslo,5,up\n"},
		{name: "first rows alike", opts: noHeader, files: files{"0,0\n1,2\n", "0,0\n3,4\n"}, want: "0,0\n1,2\n0,0\n3,4\n"},
		{name: "titles", files: files{"Monday\na,b\n1,2\n", "sep=;\na;b\n3;4\n", "Friday\n\na,b\n5,6"}, want: "a,b\n1,2\n3,4\n5,6\n", rewritten: 1},
		{name: "skip", opts: merge.Options{Format: records.Format{Skip: 1}}, files: files{"x,y\na,b\n1,2\n", "a,b\na,b\n3,4\n"}, want: "a,b\n1,2\n3,4\n"},
		{name: "skip last", opts: with(records.Format{SkipLast: new(2)}), files: files{"a,b\n1,2\nx\ny\n\n", "b,a\n4,3\nx\ny", "b,a\n6,5\n0,0\n0,0\n"}, want: "a,b\n1,2\n3,4\n5,6\n", rewritten: 2},
		{name: "keep the last", opts: with(records.Format{SkipLast: new(0)}), files: files{"a,b\n1,2\nTotal,2\n", "a,b\n3,4\nEnd"}, want: "a,b\n1,2\nTotal,2\n3,4\nEnd\n"},
		{name: "comments", opts: with(records.Format{Comment: "#"}), files: files{"a,b\n#\"\n1,2\n", "a,b\n3,4\n#x,y\n"}, want: "a,b\n1,2\n3,4\n", rewritten: 2},
		{name: "ragged", opts: with(records.Format{Ragged: true}), files: files{"a,b,c\n1,2\n3,4,5\n", "c,b,a\n7,6\n"}, want: "a,b,c\n1,2,\n3,4,5\n,6,7\n", rewritten: 2},
		{name: "no quotes", opts: with(records.Format{Quote: records.None}), files: files{"a\tb\n\"\t1\n", "b;a\n2;\"x\n"}, want: "a\tb\n\"\t1\n\"x\t2\n", rewritten: 2},
		{name: "escapes", opts: with(records.Format{Escape: true}), files: files{"a,b\n\"\\\"\",x\\\ny\n", "b\ta\n\\N\t1,5\n"}, want: "a,b\n\"\\\"\",x\\\ny\n1\\,5,\\N\n", rewritten: 2},
		{
			name: "null markers", opts: merge.Options{Union: true, Format: records.Format{Null: []string{"NULL", "-"}}},
			files: files{"a,b\nx,-\n", "\"c\",\"a\"\n\"NULL\",-\n"}, want: "a,b,c\nx,-,NULL\n-,NULL,\"NULL\"\n", rewritten: 2,
		},
		{name: "only the header ends in a delimiter", opts: union, files: files{"a,b,\n1,2\n", "c,a\n4,3\n"}, want: "a,b,c\n1,2,\n3,,4\n", rewritten: 2},
		{name: "only the rows end in a delimiter", files: files{"a,b\n1,2\n", "b,a\n4,3,\n6,5,\n"}, want: "a,b\n1,2\n3,4\n5,6\n", rewritten: 1},
		{name: "CR in quotes", files: files{"a,b\n0,0\n", "a,b\n1,\"x\ry\"\n"}, want: "a,b\n0,0\n1,\"x\ry\"\n"},
		{name: "stray quotes", files: files{"a,b\n0,0\n", "a,b\n\"x\"y,1\n5\",2\n\"z\" ,3\n4,5\n"}, want: "a,b\n0,0\n\"x\"y,1\n5\",2\n\"z\" ,3\n4,5\n"},
		{name: "GBK that starts like UTF-8", files: files{"a,b\n\xb1\xb1,1\n", "a,b\n\xc3\xa9,2\n\xb1\xb1,3\n"}, want: "a,b\n\xb1\xb1,1\n\xc3\xa9,2\n\xb1\xb1,3\n"},
		{name: "long header", files: files{wide + wideRow, wide + wideRow}, want: wide + wideRow + wideRow},
		{
			name:  "GBK",
			files: files{gbkUpper + "," + gbkLower + "\n\xb1\xb1,2\n", gbkLower + "," + gbkUpper + "\n4,\xbe\xa9\n"},
			want:  gbkUpper + "," + gbkLower + "\n\xb1\xb1,2\n\xbe\xa9,4\n", rewritten: 1,
		},
		{name: "UTF-16 later", files: files{"a,é\n1,2\n", le("a\té\r\n北\t4\r\n"), be("a,é\n5,6")}, want: "a,é\n1,2\n北,4\n5,6\n", rewritten: 2},
		{name: "UTF-16 first", files: files{le("a,b\r\n北,2"), "a,b\r\n京,4\r\n"}, want: le("a,b\r\n北,2\r\n京,4\r\n"), rewritten: 2},
		{name: "gzip", files: files{"a,b\n1,2\n", gzipped("a,b\n3,4")}, want: "a,b\n1,2\n3,4\n", rewritten: 1},
		{name: "all gzip", files: files{gzipped("a,b\n1,2\n"), gzipped("a,b\n3,") + gzipped("4"), gzipped("b,a\n6,5\n")}, want: "a,b\n1,2\n3,4\n5,6\n", rewritten: 3},
		{name: "union", opts: union, files: files{"a,b\n1,2\n", "c;B\n5;4\n", "a,b,c\n6,7,8\n"}, want: "a,b,c\n1,2,\n,4,5\n6,7,8\n", rewritten: 2},
		{name: "union of one form", opts: union, files: files{"a,b\n1,2\n", "a,b\n3,4\n", "b\n5\n"}, want: "a,b\n1,2\n3,4\n,5\n", rewritten: 1},
		{name: "no header", opts: noHeader, files: files{"a,b\n1,2", bom + "a,b\n", "3;4\r\n", le("5,6\n")}, want: "a,b\n1,2\na,b\n3,4\n5,6\n", rewritten: 2},
		{name: "check", opts: merge.Options{Check: true}, files: files{"a,b\n1,2", "a,b\n", "a,b\n3,\"x\ny\"\n"}, want: "a,b\n1,2\n3,\"x\ny\"\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := writeFiles(t, c.files...)
			eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
				c.opts.Strategy = strategy
				got, result, err := mergeThroughFile(t, c.opts, dir)
				must(t, err)
				if got != c.want {
					t.Errorf("got %.200q, want %.200q", got, c.want)
				}
				if result.Files != len(c.files) || result.Rewritten != c.rewritten || result.Bytes != int64(len(got)) {
					t.Errorf("got %+v, want %d rewritten", result, c.rewritten)
				}
			})
		})
	}
}

func TestRefusals(t *testing.T) {
	const good = "a,b,c\n1,2,3\n"
	long := strings.Repeat("1,2,3\n", 100_000)
	union := merge.Options{Union: true}
	damaged := utf16(unicode.LittleEndian, "a,b,c\n1,2,34")
	for _, c := range []struct {
		name  string
		opts  merge.Options
		files files
		want  string
		// needsRows leaves out the strategies that never see them.
		needsRows bool
	}{
		{name: "more columns", files: files{good, "a,b,c,d\n"}, want: `it adds "d"; use Union`},
		{name: "other columns", files: files{good, "a,x,c\n1,2,3\n"}, want: `it lacks "b" and adds "x"`},
		{name: "longer last name", files: files{good, "a,b,cc\n1,2,3\n"}, want: `it lacks "c" and adds "cc"`},
		{name: "value without a name", files: files{good, "a,b,c,\n1,2,3,\n1,2,3,4\n"}, want: "line 3, column 4: its columns differ"},
		{name: "header cut off", files: files{good, "a,b"}, want: "only the start of the header"},
		{name: "header cut off in a union", opts: merge.Options{Union: true}, files: files{"a,bee\n1,2\n", bom + "a,be"}, want: "cut off"},
		{name: "header taken for a title", files: files{"", "name\nDoe, J\nRoe, K\n"}, want: "set Header"},
		{name: "UTF-16 with no mark", files: files{good, damaged[2:]}, want: "Encoding"},
		{name: "no header", files: files{good, "4,5,6\n7,8,9\n"}, want: "NoHeader"},
		{name: "no header, first rows alike", files: files{"", "boot,0\nrun,1\n", "boot,0\nrun,2\n"}, want: "NoHeader or Header"},
		{name: "no header, dates", files: files{"", "2026-01-01,boot\n2026-01-02,run\n", "2026-01-01,boot\n"}, want: "NoHeader or Header"},
		{name: "no header, one row", files: files{"", "0,0\n", "0,0\n"}, want: "NoHeader or Header"},
		{name: "no header in a union", opts: merge.Options{Union: true}, files: files{good, "4,5,6\n7,8,9\n"}, want: "NoHeader"},
		{name: "GBK is not folded", files: files{gbkUpper + ",b\n", gbkLower + ",b\n"}, want: "its columns differ"},
		{name: "other width", opts: merge.Options{Format: records.Format{NoHeader: true}}, files: files{good, "1,2\n"}, want: "2 fields, not 3"},
		{name: "row cut off", files: files{good, good + "4,5"}, want: "line 3: the file seems to have been cut off"},
		{name: "long file cut off", files: files{good, good + long + "4"}, want: "line 100003: the file seems to have been cut off"},
		{name: "quote left open", files: files{good, good + "4,5,\"x\n7,8,9"}, want: "leaves a quote open"},
		{name: "delimiters in quotes", files: files{good, good + `"4,5,6"`}, want: "has 1 of 3 fields"},
		{name: "zeros after a power loss", files: files{good, good + "\x00\x00\x00"}, want: "cut off"},
		{name: "only zeros", files: files{good, "\x00\x00\x00"}, want: "NUL"},
		{name: "cut off and rewritten", files: files{good, "c,b,a\n1,2"}, want: "line 2"},
		{name: "UTF-16 cut off", files: files{good, damaged[:len(damaged)-1]}, want: "the text is damaged"},
		{name: "UTF-16 into GBK", needsRows: true, files: files{"a,b\n\xb1\xb1,2\n", utf16(unicode.BigEndian, "a,b\n北,2\n")}, want: "one encoding"},
		{name: "GBK into UTF-16", files: files{utf16(unicode.BigEndian, "a,b\n"), "a,b\n\xb1\xb1,2\n"}, want: "one encoding"},
		{name: "ends inside quotes", needsRows: true, files: files{good, good + "4,5,\"x\n7,8,9\n"}, want: "line 3: the file seems to have been cut off"},
		{name: "UTF-8 after Latin-1", needsRows: true, files: files{good + "\xe9,5,6\n", good + "é,5,6\n"}, want: "1.csv: line 3: the encodings differ"},
		{name: "Latin-1 behind a mark", needsRows: true, files: files{bom + good, good + "\xe9,5,6\n"}, want: "2.csv: line 3: the encodings differ"},
		{name: "Latin-1 in gzip", files: files{gzipped(good + "é,5,6\n"), gzipped(good + "\xe9,5,6\n")}, want: "2.csv: line 3: the encodings differ"},
		{name: "Latin-1 in a union's header", opts: union, files: files{"é,b\n", "b,\xe9\n"}, want: "the encodings differ"},
		{name: "total", files: files{good, good + "Total,2,3\n\n,,\n"}, want: "line 3: the row \"Total,2,3\" looks like a total"},
		{name: "total in gzip", files: files{gzipped(good), gzipped(good + "Total,2,3\n,,\n")}, want: "SkipLast"},
		{name: "footer with no line end", files: files{good, good + "End"}, want: "SkipLast"},
		{name: "CR among LF", needsRows: true, files: files{good, good + "4,5,6\r7,8,9\n" + long}, want: "line 3: the line ends are mixed"},
		{name: "CR among CRLF", needsRows: true, files: files{"a,b\r\n", "a,b\r\n1,2\r\n3,4\r5,6\r\n"}, want: "line 3: the line ends are mixed"},
		{name: "total above a footer", files: files{good, good + "Total,2,3\nBy SAP,,\n"}, want: "Total,2,3"},
		{name: "total above skipped lines", opts: with(records.Format{SkipLast: new(1)}), files: files{good + "End\n", good + "Total,2,3\n\nEnd\n"}, want: "Total,2,3"},
		{name: "short last row", files: files{good, good + "4,5\n"}, want: "SkipLast"},
		{name: "bare quotes in a tab file", needsRows: true, files: files{"a\tb\n", "a\tb\n0\t0\n1\t\"\n2\t\"\n3\t4\n"}, want: "line 3: the quoted field"},
		{name: "delimiter with no quotes", opts: with(records.Format{Quote: records.None}), files: files{good, "a;b;c\n1,5;2;3\n"}, want: "nothing can protect it"},
		{name: "check", opts: merge.Options{Check: true}, files: files{good, good + long + "4,5\n" + long}, want: "line 100003"},
		{name: "check quotes", opts: merge.Options{Check: true}, files: files{good, good + "4,5,\"6\n"}, want: "line 3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := writeFiles(t, append(c.files, "a third,bad,file\n")...)
			eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
				if c.needsRows && !seesRows(strategy) {
					return
				}
				c.opts.Strategy = strategy
				out := t.TempDir()
				_, err := merge.ToFile(t.Context(), []string{dir}, out+"/new/all.csv", c.opts)
				if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "2.csv") {
					t.Errorf("got %v, want an error about 2.csv with %q", err, c.want)
				}
				wantTree(t, out)
			})
		})
	}
}

func TestGzipCutOffAfterWholeOnes(t *testing.T) {
	whole := gzipped("a,b\n1,2\n")
	_, _, err := mergeToText(t, merge.Options{Strategy: "copy=blocks"}, writeFiles(t, whole, whole, whole[:len(whole)-1]))
	if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), "3.csv") {
		t.Errorf("got %v", err)
	}
}

// TestCases runs the small inputs that go wrong: first as they are, and then with the option that the error names.
func TestCases(t *testing.T) {
	const footed = "Date,Payee,Amount\n01/02/2024,Grocer,12.50\n01/03/2024,Garage,80.00\n"
	for _, c := range []struct {
		folder, file string
		asks         option.Name
		format       records.Format
		want         string
	}{
		{folder: "some-gzipped", want: "a,b\n1,2\n3,4\n"},
		{"open-quote", "1.csv: line 2", "Quote", records.Format{Quote: records.None}, "id,note\n1,\"first line\n2,b\n3,\"c\"\n4,d\n"},
		{"encodings", "2.csv: line 2", "Encoding", records.Format{Encoding: "latin1"}, bom + "name,n\nCafé,1\nJosé,2\n"},
		{"comments", "1.csv: line 1", "Comment", records.Format{Comment: "#"}, "time,temp\n1,20\n2,21\n"},
		{"footers", "1.csv: line 4", "SkipLast", records.Format{SkipLast: new(1)}, footed + footed[len("Date,Payee,Amount\n"):]},
	} {
		eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
			dir := filepath.Join("testdata", "cases", c.folder)
			if c.asks != "" && (seesRows(strategy) || c.folder != "encodings") {
				_, _, err := mergeThroughFile(t, merge.Options{Strategy: strategy}, dir)
				if !option.Asks(err, c.asks) || !strings.Contains(err.Error(), c.file) {
					t.Errorf("%s: got %v, want %s and a question about %s", c.folder, err, c.file, c.asks)
				}
			}
			if got, _, err := mergeThroughFile(t, merge.Options{Strategy: strategy, Format: c.format}, dir); err != nil || got != c.want {
				t.Errorf("%s: got %q and %v, want %q", c.folder, got, err, c.want)
			}
		})
	}
}

// A file in the same form is never parsed, so its checks must hold wherever a block ends.
func TestChecksOfLongFiles(t *testing.T) {
	const header = "name,n\n"
	long := strings.Repeat("\"é\n\"\"北,\",1\n", 100_000)
	for _, c := range []struct {
		rows, want string
		cause      error
	}{
		{long + "\"open,1\n" + strings.Repeat("x,1\n", 200_000), "2.csv: line 200002", merge.ErrCutOff},
		{long + "Jos\xe9,1\n" + long, "2.csv: line 200002", merge.ErrEncodings},
		{long + "Total,9\n" + strings.Repeat(",\n", 400_000), "2.csv: line 200002", records.ErrAmbiguous},
		{"\"open,1\n" + strings.Repeat("x", 17<<20), "2.csv: line 2", blocks.ErrTooLong},
	} {
		dir := writeFiles(t, header+long, header+c.rows)
		for _, strategy := range []string{"", "copy=blocks", "copy=mmap"} {
			if _, _, err := mergeToText(t, merge.Options{Strategy: strategy}, dir); !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: got %v, want %s: %v", strategy, err, c.want, c.cause)
			}
		}
	}
}

func TestArchivesAndCompressedFiles(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range []string{"10", "9"} {
		member, err := w.Create("day/" + name + ".csv")
		must(t, err)
		fmt.Fprintf(member, "n,a\n%s,zip\n", name)
	}
	must(t, w.Close())
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	long := numberedRows("gzip", 3<<20)
	dir := writeTree(t, "1.csv.gz", gzipped("a,n\n"+long), "2.csv.zst", string(encoder.EncodeAll([]byte("a,n\nzstd,2\n"), nil)), "3.zip", archive.String())
	eachStrategy(t, "errgroup", func(t *testing.T, strategy string) {
		got, result, err := mergeThroughFile(t, merge.Options{Strategy: strategy}, dir)
		if err != nil || got != "a,n\n"+long+"zstd,2\nzip,9\nzip,10\n" || result.Files != 4 {
			t.Errorf("got %d bytes from %d files: %v", len(got), result.Files, err)
		}
	})
}
