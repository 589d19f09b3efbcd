package records

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// table is what a scan saw: a line of text for each row, and the counts.
type table struct {
	rows       []string
	blank, bad int64
	openQuote  bool
}

func describeRow(line int64, raw string, fields []string, quoted []bool) string {
	return fmt.Sprintf("%d %q %q %v", line, raw, fields, quoted)
}

// model reads text a byte at a time, and shares no code with the package.
func model(text string, width int, columns []int) (t table) {
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	const fieldStart, plain, inQuotes, closing, closed = 0, 1, 2, 3, 4
	var fields []string
	var quoted []bool
	line := int64(1)
	field, state, spoiled, rowStart := []byte{}, fieldStart, false, 0
	for i := range len(text) {
		c := text[i : i+1]
		if state == fieldStart {
			quoted = append(quoted, c == `"`)
		}
		switch {
		case state == inQuotes && c == `"`:
			state = closing
		case state == inQuotes, state == closing && c == `"`:
			field, state = append(field, c...), inQuotes
		case state == fieldStart && c == `"`:
			state = inQuotes
		case strings.HasPrefix(text[i:], "\r\n"):
			state = plain
		case c == "," || c == "\n":
			fields, field, state = append(fields, string(field)), nil, fieldStart
		case state >= closing && c == " ":
			state = closed
		default:
			field, spoiled, state = append(field, c...), spoiled || state >= closing, plain
		}
		if state != fieldStart || c != "\n" {
			continue
		}
		switch {
		case !spoiled && len(fields) == width:
			var kept []string
			var keptQuoted []bool
			for _, column := range columns {
				kept, keptQuoted = append(kept, fields[column]), append(keptQuoted, quoted[column])
			}
			t.rows = append(t.rows, describeRow(line, strings.TrimSuffix(text[rowStart:i], "\r"), kept, keptQuoted))
		case !spoiled && strings.TrimSpace(strings.Join(fields, " ")) == "":
			t.blank++
		default:
			t.bad++
		}
		line += int64(strings.Count(text[rowStart:i+1], "\n"))
		fields, quoted, spoiled, rowStart = nil, nil, false, i+1
	}
	t.openQuote = state == inQuotes
	return t
}

func scanTable(t *testing.T, text, parser string, blockSize int, columns []int) (got table) {
	r, err := Open(t.Context(), blocks.Stream("in", strings.NewReader(text)), Format{NoHeader: true, Delimiter: ',', SkipBad: true, SkipLast: new(0)})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	plan, _ := NewPlan(axis.Choice{"read": "bufio", "fanout": "errgroup", "parse": parser}, 3, blockSize)
	summary, err := r.Scan(t.Context(), plan, columns, func(_ int, block *Block) error {
		var rows []string
		for b := range block.Batches() {
			for row := range b.Len {
				var fields []string
				var quoted []bool
				for i := range b.Columns {
					fields, quoted = append(fields, string(b.Columns[i].Text(row))), append(quoted, b.Columns[i].Quoted(row))
				}
				rows = append(rows, describeRow(b.Line(row), string(b.Row(row)), fields, quoted))
			}
		}
		return block.InOrder(func() error {
			got.rows = append(got.rows, rows...)
			return nil
		})
	})
	if got.openQuote = errors.Is(err, blocks.ErrOpenQuote); err != nil && !got.openQuote {
		t.Fatal(err)
	}
	got.blank, got.bad = summary.Blank, summary.Bad
	return got
}

func checkParsers(t *testing.T, body string, extraFields uint8, blockSize uint16) {
	width := int(extraFields%80) + 1
	if width == 1 { // There a lone carriage return is an error.
		body = regexp.MustCompile("\r+([^\r\n])").ReplaceAllString(body, "$1")
	}
	text := "x" + strings.Repeat(",x", width-1) + "\n" + body
	columns := []int{width - 1, int(blockSize) % width}
	want := model(text, width, columns)
	for _, parser := range Parse.Names() {
		got := scanTable(t, text, parser, int(blockSize), columns)
		if !slices.Equal(got.rows, want.rows) || got.blank != want.blank || got.bad != want.bad || got.openQuote != want.openQuote {
			t.Fatalf("%s, blocks of %d, %.2000q:\ngot  %.2000s\nwant %.2000s", parser, blockSize, text, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}

func TestParsersMatchModel(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	fields := []string{"abc", "", "a longer field of text", `""`, `"a,b"`, "\"a\nb,\n\"", `"a""b"`, "\"\r\n\"", `""""`,
		`5" nail`, `"a" `, "\r", " ", "\n", ",", `"a"b`, `"`}
	for round := range 400 {
		extra, kinds, rarity := random.IntN(50)>>random.IntN(6), 1+random.IntN(len(fields)), 1+random.IntN(200)>>random.IntN(8)
		lineEnd, count := []string{"\n", "\r\n"}[round%2], random.IntN(300)
		if round%40 == 0 {
			count = 20_000
		}
		var body strings.Builder
		for i := range count {
			if random.IntN(rarity) == 0 {
				body.WriteString(fields[random.IntN(kinds)])
			} else {
				body.WriteString(fields[random.IntN(3)])
			}
			body.WriteString([]string{",", lineEnd}[(i%(extra+1)+1)/(extra+1)])
		}
		checkParsers(t, body.String(), uint8(extra), uint16(random.IntN(1<<16)>>random.IntN(14)))
	}
}

func TestRowsWiderThanAWindow(t *testing.T) {
	long := strings.Repeat("y", 5*window)
	checkParsers(t, strings.Repeat(long+",\""+long+"\n\"\nshort,row\n", 3), 1, 0)
}

func FuzzParsers(f *testing.F) {
	f.Add("a,\"b\r\n\"\"\"\n,\n\nc\"d,e\r\n\"f\" ,\"g\"h", uint8(1), uint16(5))
	f.Add("\xe2\x80,\x81", uint8(2), uint16(82)) // the halves of a Unicode space make no blank row
	f.Fuzz(checkParsers)
}
