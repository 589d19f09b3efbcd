package batch

import (
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTextReader(t *testing.T) {
	escape := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	value := rapid.Ptr(rapid.StringOf(rapid.RuneFrom([]rune("aN.é\\\t\n\r"))), true)
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 3).Draw(t, "width")
		var got, want strings.Builder
		b := NewBuilder(width, Limits{Rows: 3, Bytes: 100}, func(rows *Rows) (*Rows, error) {
			buffer := make([]byte, rapid.IntRange(1, 40).Draw(t, "read size"))
			for _, part := range []*Rows{rows.Slice(0, 1), rows.Slice(1, rows.Len())} {
				if _, err := io.CopyBuffer(struct{ io.Writer }{&got}, part.TextReader(), buffer); err != nil {
					return nil, err
				}
			}
			return rows, nil
		})
		for line, row := range rapid.SliceOf(rapid.SliceOfN(value, width, width)).Draw(t, "rows") {
			b.Add([]byte("dropped"))
			b.DropRow()
			cells := make([]string, width)
			for i, text := range row {
				if cells[i] = `\N`; text == nil {
					b.AddNull()
				} else {
					b.Add([]byte(*text))
					cells[i] = escape.Replace(*text)
				}
			}
			want.WriteString(strings.Join(cells, "\t") + "\n")
			if err := b.EndRow(Place(line)); err != nil {
				t.Fatal(err)
			}
		}
		if err := b.Flush(); err != nil || got.String() != want.String() {
			t.Fatalf("got %q, %v; want %q", got.String(), err, want.String())
		}
	})
}
